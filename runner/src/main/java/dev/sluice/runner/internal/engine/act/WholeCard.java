package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Background;
import dev.sluice.port.Card;

/** A card with its comments, related issues and files, as a job's brief needs it. */
record WholeCard(Card card, Background background) {}
