package dev.sluice.fsm;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One field of the facts: how to read it, and how to copy the facts with another value in it. */
record Field<F, P>(Function<? super F, P> getter, BiFunction<F, P, F> copier) {
    Field {
        Objects.requireNonNull(getter);
        Objects.requireNonNull(copier);
    }

    P get(F facts) {
        return getter.apply(facts);
    }

    F with(F facts, P value) {
        return copier.apply(facts, value);
    }

    /** The change to the whole facts that makes this change to the field. */
    <E> BiFunction<F, E, F> updating(BiFunction<P, ? super E, P> update) {
        return (facts, event) -> with(facts, update.apply(get(facts), event));
    }

    <G> Field<G, P> over(Field<G, F> outer) {
        return new Field<>(whole -> get(outer.get(whole)), outer.<P>updating(this::with));
    }
}
