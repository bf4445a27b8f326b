package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A machine as nodes and edges, with at most one edge from one node to another. A diagram is an immutable value. */
public final class Diagram {
    /** A state, or a group of states. It is {@code terminal} if every state in it is final. */
    public record Node(String name, boolean initial, boolean terminal) {}

    /** The {@code rows} that lead from one node to another, by name, and the lines of the edge's {@code label}. */
    public record Edge(String from, String to, List<String> rows, List<String> label) {
        public Edge {
            rows = List.copyOf(rows);
            label = List.copyOf(label);
        }
    }

    /** One row, from one of its states. */
    private record Arrow(String from, String to, Row<?, ?, ?, ?> row) {}

    private final String name;
    private final List<Node> nodes;
    private final List<Arrow> arrows;
    private final boolean detailed;
    private final List<String> headlines;

    private Diagram(String name, List<Node> nodes, List<Arrow> arrows, boolean detailed, List<String> headlines) {
        this.name = name;
        this.nodes = nodes;
        this.arrows = arrows;
        this.detailed = detailed;
        this.headlines = headlines;
    }

    /** The changes of state, each labelled with one row and the number of others. Rows that stay put don't show. */
    public static <S extends Enum<S>> Diagram overview(Machine<S, ?, ?, ?> machine) {
        return overview(machine, Enum::name);
    }

    /** An overview with states of your own naming. States that are given the same name become one node. */
    public static <S extends Enum<S>> Diagram overview(
            Machine<S, ?, ?, ?> machine, Function<? super S, String> naming) {
        List<Arrow> changes = arrows(machine, naming).stream()
                .filter(arrow -> !arrow.from().equals(arrow.to()))
                .toList();
        return new Diagram(machine.name(), nodes(machine, naming), changes, false, List.of());
    }

    /** Every row, with its event, guards and effects. A row that is on several edges has them on the first. */
    public static <S extends Enum<S>> Diagram detail(Machine<S, ?, ?, ?> machine) {
        return new Diagram(machine.name(), nodes(machine, Enum::name), arrows(machine, Enum::name), true, List.of());
    }

    /** Labels an overview's edge with the first of these rows that it has. Otherwise it shows its shortest name. */
    public Diagram headlining(List<String> rows) {
        return new Diagram(name, nodes, arrows, detailed, List.copyOf(rows));
    }

    /** Leaves out the rows whose names match, such as those that lead from everywhere, and any node that only they touch. */
    public Diagram withoutRows(Predicate<String> unwanted) {
        return keeping(arrow -> !unwanted.test(arrow.row().name()));
    }

    /** Leaves out a node and its edges. */
    public Diagram withoutNode(String node) {
        requireNode(node);
        return keeping(arrow -> !arrow.from().equals(node) && !arrow.to().equals(node));
    }

    /** The part that leaves one node, for a machine that is too large to read whole. */
    public Diagram leaving(String node) {
        requireNode(node);
        return keeping(arrow -> arrow.from().equals(node));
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
        List<Edge> edges = new ArrayList<>();
        Set<String> described = new HashSet<>();
        for (Node from : nodes) {
            for (Node to : nodes) {
                List<Row<?, ?, ?, ?>> rows = rowsBetween(from, to);
                List<String> names = rows.stream().map(Row::name).toList();
                if (!rows.isEmpty()) {
                    edges.add(new Edge(
                            from.name(), to.name(), names, detailed ? describe(rows, described) : summarise(names)));
                }
            }
        }
        return List.copyOf(edges);
    }

    /** The diagram as Mermaid's {@code stateDiagram-v2}. */
    public String toMermaid() {
        return Mermaid.of(this);
    }

    /** The diagram in Graphviz's DOT language. */
    public String toDot() {
        return Dot.of(this);
    }

    /** The edges between different nodes. Rows that stay are written inside their node, where no line crosses them. */
    List<Edge> changes() {
        return edges().stream().filter(edge -> !edge.from().equals(edge.to())).toList();
    }

    /** By node, the label of its edge to itself. */
    Map<String, List<String>> stays() {
        return edges().stream()
                .filter(edge -> edge.from().equals(edge.to()))
                .collect(Collectors.toMap(Edge::from, Edge::label));
    }

    /** An identifier for the node that is safe in any format, whatever its name. */
    String id(String node) {
        return "s" + nodes.stream().map(Node::name).toList().indexOf(node);
    }

    private void requireNode(String node) {
        if (nodes.stream().noneMatch(known -> known.name().equals(node))) {
            throw new IllegalArgumentException("the diagram of '" + name + "' has no node '" + node + "'");
        }
    }

    private Diagram keeping(Predicate<Arrow> wanted) {
        List<Arrow> kept = arrows.stream().filter(wanted).toList();
        Set<String> touched = kept.stream()
                .flatMap(arrow -> Stream.of(arrow.from(), arrow.to()))
                .collect(Collectors.toSet());
        return new Diagram(
                name,
                nodes.stream().filter(node -> touched.contains(node.name())).toList(),
                kept,
                detailed,
                headlines);
    }

    private List<Row<?, ?, ?, ?>> rowsBetween(Node from, Node to) {
        return arrows.stream()
                .filter(arrow -> arrow.from().equals(from.name()) && arrow.to().equals(to.name()))
                .<Row<?, ?, ?, ?>>map(Arrow::row)
                .distinct()
                .toList();
    }

    /** A table tries its special cases first, so the first row is seldom the telling one; the shortest name often is. */
    private List<String> summarise(List<String> rows) {
        String headline = headlines.stream()
                .filter(rows::contains)
                .findFirst()
                .orElseGet(() -> Collections.min(rows, Comparator.comparingInt(String::length)));
        return List.of(rows.size() == 1 ? headline : headline + " +" + (rows.size() - 1));
    }

    private static List<String> describe(List<Row<?, ?, ?, ?>> rows, Set<String> described) {
        List<String> lines = new ArrayList<>();
        for (Row<?, ?, ?, ?> row : rows) {
            if (!described.add(row.name())) {
                lines.add(row.name());
                continue;
            }
            lines.add(row.name() + ": " + row.eventType().getSimpleName());
            if (!row.guards().isEmpty()) {
                lines.add("[" + String.join(", ", row.guards()) + "]");
            }
            if (!row.effects().isEmpty()) {
                lines.add("/ " + String.join(", ", row.effects()));
            }
        }
        return lines;
    }

    private static <S extends Enum<S>> List<Node> nodes(
            Machine<S, ?, ?, ?> machine, Function<? super S, String> naming) {
        Map<String, List<S>> groups = machine.states().stream()
                .collect(Collectors.groupingBy(naming, LinkedHashMap::new, Collectors.toList()));
        return groups.entrySet().stream()
                .map(group -> new Node(
                        group.getKey(),
                        group.getValue().contains(machine.initial()),
                        machine.finalStates().containsAll(group.getValue())))
                .toList();
    }

    private static <S extends Enum<S>> List<Arrow> arrows(
            Machine<S, ?, ?, ?> machine, Function<? super S, String> naming) {
        return machine.rows().stream()
                .flatMap(row -> row.from().stream()
                        .map(from -> new Arrow(
                                naming.apply(from), naming.apply(row.target().orElse(from)), row)))
                .toList();
    }
}
