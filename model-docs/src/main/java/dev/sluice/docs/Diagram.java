package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A machine as nodes and edges, with at most one edge from one node to another. */
public final class Diagram {
    private static final int ROWS_NAMED_IN_OVERVIEW = 2;

    /** A state, or a group of states. It is {@code terminal} if every state in it is final. */
    public record Node(String name, boolean initial, boolean terminal) {}

    /** The {@code rows} that lead from one node to another, by name, and the lines of the edge's {@code label}. */
    public record Edge(String from, String to, List<String> rows, List<String> label) {
        public Edge {
            rows = List.copyOf(rows);
            label = List.copyOf(label);
        }
    }

    private record Pair(String from, String to) {}

    private final String name;
    private final List<Node> nodes;
    private final List<Edge> edges;

    private Diagram(String name, List<Node> nodes, List<Edge> edges) {
        this.name = name;
        this.nodes = nodes;
        this.edges = edges;
    }

    /** The changes of state, each labelled with a row or two. Rows that stay where they are don't show. */
    public static <S extends Enum<S>> Diagram overview(Machine<S, ?, ?, ?> machine) {
        return overview(machine, Enum::name);
    }

    /** An overview with states of your own naming. States that are given the same name become one node. */
    public static <S extends Enum<S>> Diagram overview(
            Machine<S, ?, ?, ?> machine, Function<? super S, String> naming) {
        return of(machine, naming, Diagram::summarise)
                .keeping(edge -> !edge.from().equals(edge.to()));
    }

    /** Every row, with its event, guards and effects. */
    public static <S extends Enum<S>> Diagram detail(Machine<S, ?, ?, ?> machine) {
        return of(
                machine,
                Enum::name,
                rows -> rows.stream().flatMap(Diagram::describe).toList());
    }

    /**
     * The part that leaves one node, for a machine that is too large to read whole.
     *
     * @throws IllegalArgumentException if there is no such node
     */
    public Diagram leaving(String node) {
        if (nodes.stream().noneMatch(known -> known.name().equals(node))) {
            throw new IllegalArgumentException("the diagram of '" + name + "' has no node '" + node + "'");
        }
        List<Edge> out = keeping(edge -> edge.from().equals(node)).edges;
        List<Node> touched = nodes.stream()
                .filter(other -> other.name().equals(node)
                        || out.stream().anyMatch(edge -> edge.to().equals(other.name())))
                .map(other -> new Node(other.name(), false, false))
                .toList();
        return new Diagram(name, touched, out);
    }

    /** The machine's name. */
    public String name() {
        return name;
    }

    /** In the order of the states. */
    public List<Node> nodes() {
        return nodes;
    }

    /** In the order of their sources, then of their targets. */
    public List<Edge> edges() {
        return edges;
    }

    /** The diagram as Mermaid's {@code stateDiagram-v2}. */
    public String toMermaid() {
        return Mermaid.of(this);
    }

    /** The diagram in Graphviz's DOT language. */
    public String toDot() {
        return Dot.of(this);
    }

    /** An identifier for the node that is safe in any format, whatever its name. */
    String id(String node) {
        return "s" + nodes.stream().map(Node::name).toList().indexOf(node);
    }

    private Diagram keeping(Predicate<Edge> wanted) {
        return new Diagram(name, nodes, edges.stream().filter(wanted).toList());
    }

    private static <S extends Enum<S>> Diagram of(
            Machine<S, ?, ?, ?> machine,
            Function<? super S, String> naming,
            Function<Set<Row<?, ?, ?, ?>>, List<String>> label) {
        Map<String, List<S>> groups = machine.states().stream()
                .collect(Collectors.groupingBy(naming, LinkedHashMap::new, Collectors.toList()));
        List<Node> nodes = groups.entrySet().stream()
                .map(group -> new Node(
                        group.getKey(),
                        group.getValue().contains(machine.initial()),
                        machine.finalStates().containsAll(group.getValue())))
                .toList();
        List<String> order = List.copyOf(groups.keySet());
        Map<Pair, Set<Row<?, ?, ?, ?>>> rows =
                new TreeMap<>(Comparator.<Pair>comparingInt(pair -> order.indexOf(pair.from()))
                        .thenComparingInt(pair -> order.indexOf(pair.to())));
        for (Row<S, ?, ?, ?> row : machine.rows()) {
            for (S from : row.from()) {
                Pair pair =
                        new Pair(naming.apply(from), naming.apply(row.target().orElse(from)));
                rows.computeIfAbsent(pair, absent -> new LinkedHashSet<>()).add(row);
            }
        }
        List<Edge> edges = new ArrayList<>();
        rows.forEach(
                (pair, between) -> edges.add(new Edge(pair.from(), pair.to(), names(between), label.apply(between))));
        return new Diagram(machine.name(), nodes, List.copyOf(edges));
    }

    private static List<String> names(Set<Row<?, ?, ?, ?>> rows) {
        return rows.stream().map(Row::name).toList();
    }

    /** A table tries its special cases first, so the first row is seldom the telling one; the shortest name often is. */
    private static List<String> summarise(Set<Row<?, ?, ?, ?>> rows) {
        List<String> names = names(rows);
        if (names.size() <= ROWS_NAMED_IN_OVERVIEW) {
            return names;
        }
        return List.of(
                Collections.min(names, Comparator.comparingInt(String::length)), "and " + (names.size() - 1) + " more");
    }

    private static Stream<String> describe(Row<?, ?, ?, ?> row) {
        return Stream.of(
                        row.name() + ": " + row.eventType().getSimpleName(),
                        row.guards().isEmpty() ? "" : "[" + String.join(", ", row.guards()) + "]",
                        row.effects().isEmpty() ? "" : "/ " + String.join(", ", row.effects()))
                .filter(line -> !line.isEmpty());
    }
}
