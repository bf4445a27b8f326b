package dev.sluice.fsm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A row while it is being declared. */
final class RowDraft<S extends Enum<S>, F, X> {
    final String name;
    final List<Place<S>> sources = new ArrayList<>();
    final List<Guard<F, Object>> guards = new ArrayList<>();
    final List<Deed<F, X>> deeds = new ArrayList<>();

    @Nullable
    Trigger trigger;

    @Nullable
    S target;

    boolean finished;

    RowDraft(String name) {
        this.name = name;
    }

    <G> RowDraft<S, G, X> over(Field<G, F> field) {
        RowDraft<S, G, X> whole = new RowDraft<>(name);
        whole.sources.addAll(sources);
        guards.forEach(guard -> whole.guards.add(guard.over(field)));
        deeds.forEach(deed -> whole.deeds.add(deed.over(field)));
        whole.trigger = trigger;
        whole.target = target;
        whole.finished = finished;
        return whole;
    }

    /** Throws {@link IllegalArgumentException} if the row is unfinished. */
    <E> Row<S, F, E, X> toRow(Nesting<S> nesting, List<RowDraft<S, F, X>> all) {
        if (sources.isEmpty() || trigger == null || !finished) {
            throw new IllegalArgumentException(
                    "row '" + name + "' needs from(a state), on(a type), and to(a state) or stay()");
        }
        List<Place<S>> places = sources.stream().distinct().toList();
        Trigger shared = all.stream()
                .filter(this::sharesTimerWith)
                .map(first -> Objects.requireNonNull(first.trigger))
                .findFirst()
                .orElse(trigger);
        return new Row<>(name, places, nesting.leaves(places), shared, guards, target, Deed.updatesFirst(deeds));
    }

    private boolean sharesTimerWith(RowDraft<S, F, X> other) {
        return ownDelay().isPresent()
                && ownDelay().equals(other.ownDelay())
                && Set.copyOf(sources).equals(Set.copyOf(other.sources));
    }

    private Optional<Duration> ownDelay() {
        return trigger instanceof Trigger.After after && after.timer().isRowsOwn()
                ? after.timer().delay()
                : Optional.empty();
    }
}
