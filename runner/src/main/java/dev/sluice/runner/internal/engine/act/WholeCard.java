package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Background;
import dev.sluice.port.Card;

/** A card that was read for a job. */
record WholeCard(Card card, Background background) {}
