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

    /**
     * The row of this name was taken, and then any eventless rows. The target, the facts and the effects are those of
     * them all together.
     *
     * @param asked which of the effects are requests
     * @param chain each of those rows as a decision of its own, or nothing if there was only one; see {@link #hops}
     */
    record Taken<S, F, X>(
            String row, S from, S to, F facts, List<X> effects, List<Asked<F, X>> asked, List<Taken<S, F, X>> chain)
            implements Decision<S, F, X> {
        public Taken {
            effects = List.copyOf(effects);
            asked = List.copyOf(asked);
            chain = List.copyOf(chain);
        }

        /** One row was taken, and asked nothing. */
        public Taken(String row, S from, S to, F facts, List<X> effects) {
            this(row, from, to, facts, effects, List.of(), List.of());
        }

        /** One decision for each row that was taken, in order. */
        public List<Taken<S, F, X>> hops() {
            return chain.isEmpty() ? List.of(this) : chain;
        }

        /** The names of the rows that were taken, in order. */
        public List<String> rows() {
            return hops().stream().map(Taken::row).toList();
        }

        @Override
        public S state() {
            return to;
        }
    }

    /**
     * No row was taken. There are no candidates if no row in this state is for this event, unless it is a stale reply:
     * then they are the rows that would have taken it in time.
     */
    record Refused<S, F, X>(S state, F facts, List<Blocked> candidates) implements Decision<S, F, X> {
        public Refused {
            candidates = List.copyOf(candidates);
        }

        @Override
        public List<X> effects() {
            return List.of();
        }
    }

    /** One asking of a request: its number, the facts that its effect was made from, and that effect. */
    record Asked<F, X>(String request, long number, F facts, X effect) {}

    /** A row that fitted the state and the event, and the first of its guards that didn't hold or the reply that it awaits. */
    record Blocked(String row, String guard) {}
}
