package dev.sluice.fsm;

import java.util.List;

/** What is done on entering a place, or on leaving it. */
record EntryOrExit<S extends Enum<S>, F, X>(Place<S> place, boolean onEntry, List<Deed<F, X>> deeds) {
    EntryOrExit<S, F, X> frozen() {
        return new EntryOrExit<>(place, onEntry, Deed.updatesFirst(deeds));
    }

    <G> EntryOrExit<S, G, X> over(Field<G, F> field) {
        return new EntryOrExit<>(
                place, onEntry, deeds.stream().map(deed -> deed.over(field)).toList());
    }

    @Override
    public String toString() {
        return (onEntry ? "the entry to " : "the exit from ") + place;
    }
}
