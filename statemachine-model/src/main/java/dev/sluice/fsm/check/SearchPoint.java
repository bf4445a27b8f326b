package dev.sluice.fsm.check;

import java.util.List;

/** A situation, and the replies that the checker has under way in it. */
record SearchPoint<S, F, E, W>(Situation<S, F, W> situation, List<Answerers.Asked<E>> underWay) {}
