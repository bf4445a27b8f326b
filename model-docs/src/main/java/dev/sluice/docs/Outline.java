package dev.sluice.docs;

import dev.sluice.docs.Diagram.Edge;
import dev.sluice.docs.Diagram.Node;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Nesting;
import dev.sluice.fsm.Place;
import dev.sluice.fsm.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out which node each state and group becomes under a naming, and which arrows each row becomes. */
final class Outline<S extends Enum<S>> {
    /** The places that make one node. Only a node of kind {@code STATE} has several. */
    private record Spot<S extends Enum<S>>(String name, Node.Kind kind, List<Place<S>> places) {}

    private final Machine<S, ?, ?, ?> machine;
    private final Nesting<S> nesting;
    private final boolean enteringMatters;
    private final Map<String, Spot<S>> byName = new LinkedHashMap<>();
    private final Map<Place<S>, Spot<S>> byPlace = new HashMap<>();

    Outline(Machine<S, ?, ?, ?> machine, Function<? super S, String> naming) {
        this.machine = machine;
        this.nesting = machine.nesting();
        this.enteringMatters = Places.enteringMatters(machine);
        List<S> unboxed = new ArrayList<>();
        for (S state : nesting.all()) {
            Node.Kind kind = kind(state, naming);
            if (kind == Node.Kind.GROUP) {
                unboxed.add(state);
            } else {
                add(naming.apply(state), kind, new Place.State<>(state));
            }
        }
        for (S parent : unboxed) {
            add(unused(naming.apply(parent), parent.name()), Node.Kind.GROUP, new Place.State<>(parent));
        }
        machine.groups().forEach(group -> add(unused(group.name(), "group"), Node.Kind.GROUP, group));
    }

    Graph detail() {
        return graph(arrow -> true, group -> !Labels.effects(group).isEmpty());
    }

    Graph overview() {
        return graph(
                arrow -> Labels.isTimed(arrow.row()) || !changesNothing(arrow),
                group -> !group.entryEffects().isEmpty() || !group.exitEffects().isEmpty());
    }

    /** Entering a state again is no more than staying, unless that state itself has effects or waits. */
    private boolean changesNothing(Arrow arrow) {
        Spot<S> target = Objects.requireNonNull(byName.get(arrow.to()));
        return arrow.kind() == Edge.Kind.STAY
                || (arrow.from().equals(arrow.to()) && leaves(target).size() == 1 && isBare(node(target)));
    }

    private static boolean isBare(Node node) {
        return node.kind() == Node.Kind.STATE
                && Labels.effects(node).isEmpty()
                && node.owns().isEmpty();
    }

    /** The wanted arrows, every state, and each group that has an arrow or is worth showing without one. */
    private Graph graph(Predicate<Arrow> wanted, Predicate<Node> worthShowing) {
        List<Arrow> arrows = machine.rows().stream()
                .flatMap(row -> row.sources().stream().flatMap(source -> arrow(row, source).stream()))
                .filter(wanted)
                .toList();
        List<Node> nodes = byName.values().stream()
                .map(this::node)
                .filter(node -> node.kind() != Node.Kind.GROUP
                        || worthShowing.test(node)
                        || arrows.stream().anyMatch(arrow -> arrow.from().equals(node.name())))
                .toList();
        return new Graph(nodes, arrows, byName.values().stream().collect(Collectors.toMap(Spot::name, this::leaves)));
    }

    /** A box tells the truth only if no name is used both inside and outside it, and its own is used once. */
    private Node.Kind kind(S state, Function<? super S, String> naming) {
        if (nesting.children(state).isEmpty()) {
            return Node.Kind.STATE;
        }
        List<String> inside = new ArrayList<>();
        List<String> outside = new ArrayList<>();
        nesting.all().stream()
                .filter(other -> other != state)
                .forEach(other -> (nesting.isIn(other, state) ? inside : outside).add(naming.apply(other)));
        String name = naming.apply(state);
        if (inside.stream().allMatch(name::equals)) {
            return Node.Kind.STATE;
        }
        boolean apart = !inside.contains(name) && !outside.contains(name) && Collections.disjoint(inside, outside);
        return apart ? Node.Kind.PARENT : Node.Kind.GROUP;
    }

    private void add(String name, Node.Kind kind, Place<S> place) {
        Spot<S> spot = byName.computeIfAbsent(name, key -> new Spot<>(name, kind, new ArrayList<>()));
        spot.places().add(place);
        byPlace.put(place, spot);
    }

    private String unused(String name, String remark) {
        return byName.containsKey(name) ? unused(name + " (" + remark + ")", remark) : name;
    }

    private Node node(Spot<S> spot) {
        Place<S> first = spot.places().get(0);
        Optional<String> parent = Optional.empty();
        Optional<String> initialChild = Optional.empty();
        List<String> members = List.of();
        if (spot.kind() == Node.Kind.GROUP) {
            members = first.states().stream()
                    .flatMap(this::standingFor)
                    .distinct()
                    .toList();
        } else if (first instanceof Place.State<S> place) {
            parent = nesting.lineage(place.state()).stream()
                    .skip(1)
                    .map(this::spot)
                    .filter(around -> around.kind() == Node.Kind.PARENT)
                    .map(Spot::name)
                    .findFirst();
            if (spot.kind() == Node.Kind.PARENT) {
                initialChild = Optional.of(
                        arrival(nesting.children(place.state()).get(0)).name());
            }
        }
        boolean isState = spot.kind() == Node.Kind.STATE;
        return new Node(
                spot.name(),
                spot.kind(),
                parent,
                initialChild,
                members,
                isState && leaves(spot).contains(machine.initial()),
                isState && machine.finalStates().containsAll(leaves(spot)),
                gather(spot, machine::entryEffects),
                gather(spot, machine::exitEffects),
                gather(spot, place -> Places.owned(machine, place)));
    }

    /** The state's node, or the nodes of its children if it is a parent that is drawn as a group. */
    private Stream<String> standingFor(S state) {
        return spot(state).kind() == Node.Kind.GROUP
                ? nesting.children(state).stream().flatMap(this::standingFor)
                : Stream.of(spot(state).name());
    }

    private List<String> gather(Spot<S> spot, Function<Place<S>, List<String>> items) {
        return spot.places().stream()
                .flatMap(place ->
                        items.apply(place).stream().map(item -> fills(place) ? item : item + " (" + place.name() + ")"))
                .toList();
    }

    /** Empty for a move among states that have become one node. */
    private Optional<Arrow> arrow(Row<S, ?, ?, ?> row, Place<S> source) {
        Spot<S> from = spot(source);
        S target = row.target().orElse(null);
        if (target == null || (!enteringMatters && source.equals(new Place.State<>(target)))) {
            return Optional.of(new Arrow(from.name(), from.name(), Edge.Kind.STAY, row));
        }
        Spot<S> to = arrival(target);
        Edge.Kind kind = Edge.Kind.ACROSS;
        if (from.kind() != Node.Kind.GROUP && source instanceof Place.State<S> place) {
            if (to.equals(from)) {
                if (!nesting.isIn(place.state(), target)
                        || !nesting.leaves(new Place.State<>(target)).containsAll(leaves(from))) {
                    return Optional.empty();
                }
                kind = Edge.Kind.REENTRY;
            } else if (nesting.isIn(target, place.state())) {
                kind = Edge.Kind.INWARD;
            } else if (leaves(to).containsAll(leaves(from))) {
                kind = Edge.Kind.REENTRY;
            }
        }
        return Optional.of(new Arrow(from.name(), to.name(), kind, row));
    }

    /** No arrow ends at a group, so one to a parent that is drawn as a group goes on to the initial child. */
    private Spot<S> arrival(S target) {
        return spot(target).kind() == Node.Kind.GROUP
                ? arrival(nesting.children(target).get(0))
                : spot(target);
    }

    /** Whether the machine is in the place whenever it is in the place's node. */
    private boolean fills(Place<S> place) {
        return nesting.leaves(place).equals(leaves(spot(place)));
    }

    private Set<S> leaves(Spot<S> spot) {
        return spot.places().stream()
                .flatMap(place -> nesting.leaves(place).stream())
                .collect(Collectors.toSet());
    }

    private Spot<S> spot(S state) {
        return spot(new Place.State<>(state));
    }

    private Spot<S> spot(Place<S> place) {
        return Objects.requireNonNull(byPlace.get(place));
    }
}
