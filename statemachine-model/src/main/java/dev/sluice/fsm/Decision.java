package dev.sluice.fsm;

import java.util.List;

/**
 * What a machine made of an event: it took a row, or it refused.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <X> the effects
 */
public sealed interface Decision<S, F, X> {
    /** The state after the event. */
    S state();

    /** The facts after the event. */
    F facts();

    /** What the caller should now do, in order. A refusal has none. */
    List<X> effects();

    /** The row of this name was taken. */
    record Taken<S, F, X>(String row, S from, S to, F facts, List<X> effects) implements Decision<S, F, X> {
        public Taken {
            effects = List.copyOf(effects);
        }

        @Override
        public S state() {
            return to;
        }
    }

    /** No row was taken. There are no candidates if no row in this state is for this kind of event. */
    record Refused<S, F, X>(S state, F facts, List<Blocked> candidates) implements Decision<S, F, X> {
        public Refused {
            candidates = List.copyOf(candidates);
        }

        @Override
        public List<X> effects() {
            return List.of();
        }
    }

    /** A row that fitted the state and the event, and the first of its guards that didn't hold. */
    record Blocked(String row, String guard) {}
}
