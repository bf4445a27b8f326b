package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that was declared of a machine, before it is expanded into a table. */
final class Chart<S extends Enum<S>, F, E, X> {
    /** The place is declared to own the wait. */
    record Claim<S extends Enum<S>>(Place<S> owner, Wait owned) {}

    final String name;
    final S initial;
    final Set<S> finalStates;
    final Nesting<S> nesting;
    final List<Row<S, F, E, X>> rows;
    final List<EntryOrExit<S, F, X>> entriesAndExits;
    final List<Claim<S>> claims;
    final @Nullable Field<F, Waits> waitsField;

    final List<Beginning<S>> beginnings;
    final Map<String, Request<F, ?, X>> requests = new LinkedHashMap<>();
    final Map<String, Timer<F>> timers = new LinkedHashMap<>();

    @SuppressWarnings("unchecked") // A deed begins only waits over this machine's facts and effects.
    Chart(
            String name,
            S initial,
            Set<S> finalStates,
            Nesting<S> nesting,
            List<Row<S, F, E, X>> rows,
            List<EntryOrExit<S, F, X>> entriesAndExits,
            List<Claim<S>> claims,
            @Nullable Field<F, Waits> waitsField) {
        this.name = name;
        this.initial = initial;
        this.finalStates = finalStates;
        this.nesting = nesting;
        this.rows = rows;
        this.entriesAndExits = entriesAndExits;
        this.claims = claims;
        this.waitsField = waitsField;
        this.beginnings = findBeginnings();
        for (Beginning<S> beginning : beginnings) {
            if (beginning.begun() instanceof Timer<?> timer) {
                timers.putIfAbsent(timer.name(), (Timer<F>) timer);
            } else {
                requests.putIfAbsent(beginning.begun().name(), (Request<F, ?, X>) beginning.begun());
            }
        }
    }

    Chart<S, F, E, X> withRows(List<Row<S, F, E, X>> others) {
        return new Chart<>(name, initial, finalStates, nesting, others, entriesAndExits, claims, waitsField);
    }

    /** Every state that the machine can be in, in the enum's order. */
    List<S> leaves() {
        return nesting.all().stream()
                .filter(state -> nesting.children(state).isEmpty())
                .toList();
    }

    List<Group<S>> groups() {
        return Stream.of(
                        entriesAndExits.stream().map(EntryOrExit::place),
                        claims.stream().map(Claim::owner),
                        rows.stream().flatMap(row -> row.sources().stream()))
                .flatMap(places -> places)
                .flatMap(place -> place instanceof Group<S> group ? Stream.of(group) : Stream.empty())
                .distinct()
                .toList();
    }

    List<Deed<F, X>> deeds(Place<S> place, boolean onEntry) {
        return entriesAndExits.stream()
                .filter(crossing ->
                        crossing.onEntry() == onEntry && crossing.place().equals(place))
                .flatMap(crossing -> crossing.deeds().stream())
                .toList();
    }

    /** The places whose leaving cancels the wait of this name. */
    List<Place<S>> owners(String wait) {
        List<Place<S>> declared = claims.stream()
                .filter(claim -> claim.owned().name().equals(wait))
                .map(Claim::owner)
                .distinct()
                .toList();
        return !declared.isEmpty()
                ? declared
                : beginnings(wait).stream()
                        .flatMap(beginning -> beginning.places().stream())
                        .distinct()
                        .toList();
    }

    List<Beginning<S>> beginnings(String wait) {
        return beginnings.stream()
                .filter(beginning -> beginning.begun().name().equals(wait))
                .toList();
    }

    /** The requests, then the timers. */
    List<Wait> allWaits() {
        return Stream.<Wait>concat(requests.values().stream(), timers.values().stream())
                .toList();
    }

    Waits waits(F facts) {
        return waitsField == null
                ? Waits.NONE
                : Objects.requireNonNull(waitsField.get(facts), "the facts' waits are null; start them as Waits.NONE");
    }

    /** Whether every event of this type is a reply that quotes a number, which only a row that tests the number takes. */
    boolean isNumberedReply(Class<?> type) {
        return requests.values().stream()
                .anyMatch(request -> request.isNumbered() && request.replyType().isAssignableFrom(type));
    }

    /** Whether the event answers some open request. */
    boolean awaits(F facts, Object event) {
        Waits waits = waits(facts);
        return requests.values().stream().anyMatch(request -> request.isAnsweredBy(event, waits));
    }

    @SuppressWarnings(
            "ReferenceEquality") // The checker tells a timer that was started again by its new deadline object.
    F withWaits(F facts, Waits waits) {
        if (waitsField == null || waits == waitsField.get(facts)) {
            return facts;
        }
        F changed = waitsField.with(facts, waits);
        if (!waits.equals(waits(changed))) {
            throw new IllegalStateException(
                    "machine '" + name + "' lost its waits: the second function given to waitsIn doesn't store them");
        }
        return changed;
    }

    private List<Beginning<S>> findBeginnings() {
        List<Beginning<S>> found = new ArrayList<>();
        for (EntryOrExit<S, F, X> crossing : entriesAndExits) {
            List<Place<S>> places = crossing.onEntry() ? List.of(crossing.place()) : List.of();
            begun(crossing.deeds())
                    .forEach(wait -> found.add(new Beginning<>(
                            wait, crossing.toString(), places, List.copyOf(nesting.leaves(places)), false)));
        }
        for (Row<S, F, E, X> row : rows) {
            String by = "row '" + row + "'";
            if (row.trigger() instanceof Trigger.After after && after.timer().isRowsOwn()) {
                found.add(new Beginning<>(after.timer(), by, row.sources(), List.copyOf(row.from()), false));
            }
            List<Place<S>> places = row.target()
                    .<List<Place<S>>>map(target -> List.of(new Place.State<>(target)))
                    .orElse(row.sources());
            List<S> landings =
                    row.target().map(target -> List.of(nesting.landing(target))).orElse(List.copyOf(row.from()));
            begun(row.deeds()).forEach(wait -> found.add(new Beginning<>(wait, by, places, landings, row.ends(wait))));
        }
        return List.copyOf(found);
    }

    private Stream<Wait> begun(List<Deed<F, X>> deeds) {
        return deeds.stream().flatMap(deed -> deed.begins().stream());
    }
}
