package dev.sluice.fsm.check;

import java.util.List;

/** A situation, and the replies that the checker has under way in it. */
record Position<S, F, E, W>(Situation<S, F, W> situation, List<Replies.Asked<E>> underWay) {}
