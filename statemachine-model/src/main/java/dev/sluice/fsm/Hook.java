package dev.sluice.fsm;

import java.util.List;

/** What is done on entering a place, or on leaving it. */
record Hook<S extends Enum<S>, F, X>(Place<S> place, boolean onEntry, List<Deed<F, X>> deeds) {
    Hook<S, F, X> frozen() {
        return new Hook<>(place, onEntry, Deed.updatesFirst(deeds));
    }

    <G> Hook<S, G, X> over(Field<G, F> field) {
        return new Hook<>(
                place, onEntry, deeds.stream().map(deed -> deed.over(field)).toList());
    }

    @Override
    public String toString() {
        return (onEntry ? "the entry to " : "the exit from ") + place;
    }
}
