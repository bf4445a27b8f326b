package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out, for each leaf, the order of its rows and all that each of them leaves, does and enters. */
final class Expansion<S extends Enum<S>, F, E, X> {
    private final Chart<S, F, E, X> chart;
    private final Nesting<S> nesting;
    private final List<Group<S>> groups;
    private final Map<Place<S>, List<Deed<F, X>>> entries = new HashMap<>();
    private final Map<Place<S>, List<Deed<F, X>>> exits = new HashMap<>();
    private final Map<Group<S>, Set<S>> members = new HashMap<>();

    Expansion(Chart<S, F, E, X> chart) {
        this.chart = chart;
        this.nesting = chart.nesting;
        this.groups = chart.groups();
        groups.forEach(group -> members.put(group, nesting.leaves(group)));
    }

    /** A row that names a state comes before one that names its parent. Otherwise they keep their declared order. */
    List<FlatRow<S, F, E, X>> rows(S leaf) {
        List<S> lineage = nesting.lineage(leaf);
        return chart.rows.stream()
                .filter(row -> row.from().contains(leaf))
                .sorted(Comparator.comparingInt(row -> distance(row, lineage)))
                .map(row -> flat(row, leaf, lineage.get(distance(row, lineage))))
                .toList();
    }

    /** What is done on the way into the initial state. */
    List<Deed<F, X>> start() {
        return entering(null, nesting.landing(chart.initial), List.of());
    }

    /** How many levels above the leaf is the innermost state that the row names. */
    private int distance(Row<S, F, E, X> row, List<S> lineage) {
        int distance = 0;
        while (!names(row, lineage.get(distance))) {
            distance++;
        }
        return distance;
    }

    private boolean names(Row<S, F, E, X> row, S state) {
        return row.sources().stream().anyMatch(place -> place.states().contains(state));
    }

    private FlatRow<S, F, E, X> flat(Row<S, F, E, X> row, S from, S source) {
        List<Deed<F, X>> deeds = new ArrayList<>();
        row.awaited().ifPresent(wait -> deeds.add(new Deed.End<>(wait)));
        S target = row.target().orElse(null);
        if (target == null) {
            deeds.addAll(row.deeds());
            return new FlatRow<>(row, from, from, conditions(row), List.copyOf(deeds));
        }
        S to = nesting.landing(target);
        List<S> kept = kept(source, target);
        deeds.addAll(leaving(from, to, kept));
        deeds.addAll(row.deeds());
        deeds.addAll(entering(from, to, kept));
        return new FlatRow<>(row, from, to, conditions(row), List.copyOf(deeds));
    }

    /** The row's guards, behind the test of whether a reply is current or stale. */
    private List<Guard<F, Object>> conditions(Row<S, F, E, X> row) {
        List<Guard<F, Object>> guards = new ArrayList<>();
        if (row.trigger() instanceof Trigger.Reply reply) {
            Request<?, ?, ?> request = reply.request();
            guards.add(Guard.of(request.awaiting(), (facts, event) -> request.isAnsweredBy(event, chart.waits(facts))));
        } else if (row.trigger() instanceof Trigger.Stale) {
            guards.add(Guard.of("reply is stale", (facts, event) -> !chart.awaits(facts, event)));
        }
        guards.addAll(row.conditions());
        return List.copyOf(guards);
    }

    /** The states that a row doesn't leave: those that are or hold its source, and hold its target without being it. */
    private List<S> kept(S source, S target) {
        return nesting.lineage(source).stream()
                .filter(state -> state != target && nesting.isIn(target, state))
                .toList();
    }

    /** States from the inside out, then groups. */
    private List<Deed<F, X>> leaving(S from, S to, List<S> kept) {
        List<Place<S>> left = crossed(from, to, kept);
        Collections.reverse(left);
        return left.stream()
                .flatMap(place -> exits.computeIfAbsent(place, this::exit).stream())
                .toList();
    }

    private List<Deed<F, X>> entering(@Nullable S from, S to, List<S> kept) {
        return crossed(to, from, kept).stream()
                .flatMap(place -> entries.computeIfAbsent(place, this::entry).stream())
                .toList();
    }

    /** The places around one end of a row whose border it crosses: groups, then states from the outside in. */
    private List<Place<S>> crossed(S end, @Nullable S otherEnd, List<S> kept) {
        List<Place<S>> places = new ArrayList<>();
        for (Group<S> group : groups) {
            Set<S> leaves = members.getOrDefault(group, Set.of());
            if (leaves.contains(end) && (otherEnd == null || !leaves.contains(otherEnd))) {
                places.add(group);
            }
        }
        int afterGroups = places.size();
        for (S state : nesting.lineage(end)) {
            if (!kept.contains(state)) {
                places.add(afterGroups, new Place.State<>(state));
            }
        }
        return places;
    }

    private List<Deed<F, X>> exit(Place<S> place) {
        List<Deed<F, X>> deeds = new ArrayList<>(chart.deeds(place, false));
        chart.allWaits().stream()
                .filter(wait -> chart.owners(wait.name()).contains(place))
                .forEach(wait -> deeds.add(new Deed.Cancel<>(wait, true)));
        return deeds;
    }

    @SuppressWarnings("unchecked") // A row's own timer reads no facts.
    private List<Deed<F, X>> entry(Place<S> place) {
        List<Deed<F, X>> deeds = new ArrayList<>(chart.deeds(place, true));
        Set<String> started = new HashSet<>();
        for (Row<S, F, E, X> row : chart.rows) {
            if (row.trigger() instanceof Trigger.After after
                    && after.timer().isRowsOwn()
                    && row.sources().contains(place)
                    && started.add(after.timer().name())) {
                deeds.add(new Deed.Start<>((Timer<F>) after.timer(), null));
            }
        }
        return deeds;
    }
}
