package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.workflow.Workflow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A machine as it was declared, as nodes and edges. There is at most one edge of a kind from one node to another. A diagram
 * is an immutable value.
 */
public final class Diagram {
    /**
     * A state, a parent, a group, or several states that were given one name. In the last case, an effect or a wait of only
     * some of the states ends in its state's name, in brackets.
     *
     * @param parent the node whose box it is in. Groups may overlap, so they are in none and are no node's parent
     * @param initialChild where a row to this parent leads, if that node is in the diagram
     * @param members a group's states, whether or not they are in the diagram
     * @param initial whether it has the leaf that the machine enters first. A parent or a group never does
     * @param terminal whether it has only final leaves. A parent or a group never does
     * @param owns what leaving it cancels, as {@code request NAME} or {@code timer NAME}
     */
    public record Node(
            String name,
            Node.Kind kind,
            Optional<String> parent,
            Optional<String> initialChild,
            List<String> members,
            boolean initial,
            boolean terminal,
            List<String> entryEffects,
            List<String> exitEffects,
            List<String> owns) {
        public enum Kind {
            STATE,
            PARENT,
            GROUP
        }

        public Node {
            members = List.copyOf(members);
            entryEffects = List.copyOf(entryEffects);
            exitEffects = List.copyOf(exitEffects);
            owns = List.copyOf(owns);
        }

        Node withoutInitialChild() {
            return new Node(
                    name, kind, parent, Optional.empty(), members, initial, terminal, entryEffects, exitEffects, owns);
        }
    }

    /** The {@code rows} that lead from one node to another, by name, and the lines of the edge's {@code label}. */
    public record Edge(String from, String to, Edge.Kind kind, List<String> rows, List<String> label) {
        public enum Kind {
            /** To a node that neither holds the source nor is in it. A group's rows that have a target are of this kind. */
            ACROSS,
            /** From a parent to a node in it. The parent isn't left. */
            INWARD,
            /** To the source itself or a parent of it, which is left and entered again. */
            REENTRY,
            /** Nothing is left or entered. That includes a row to its own state, if no state has anything to enter. */
            STAY
        }

        public Edge {
            rows = List.copyOf(rows);
            label = List.copyOf(label);
        }
    }

    private enum Wording {
        DETAIL,
        SUMMARY,
        NAMES
    }

    /** The kit's rows that lead from nearly every state, or nowhere. */
    private static final Pattern TANGLING =
            Pattern.compile("rested|dragged .*|card gone|stop|move rejected|edited .*|cycle|merged meanwhile");

    private final String name;
    private final Graph graph;
    private final Wording wording;
    private final List<String> headlines;

    private Diagram(String name, Graph graph, Wording wording, List<String> headlines) {
        this.name = name;
        this.graph = graph;
        this.wording = wording;
        this.headlines = headlines;
    }

    /**
     * The changes of state, each labelled with one row and the number of others. Entry and exit effects and timers' rows all
     * show; other rows that stay put don't, nor does a group that only owns requests or timers.
     */
    public static <S extends Enum<S>> Diagram overview(Machine<S, ?, ?, ?> machine) {
        return overview(machine, Enum::name);
    }

    /**
     * An overview with states, parents included, of your own naming. States that are given the same name become one node, so
     * to fold a parent away, give its name to all that is in it. A parent that can no longer be a box, because names are
     * shared across its border, is drawn as a group.
     */
    public static <S extends Enum<S>> Diagram overview(
            Machine<S, ?, ?, ?> machine, Function<? super S, String> naming) {
        Graph graph = new Outline<>(machine, naming).overview();
        return new Diagram(machine.name(), graph, Wording.SUMMARY, List.of());
    }

    /** A workflow's main paths, by its states' and rows' names. People's moves and edits of the card, and stops, are left out. */
    public static <S extends Enum<S>> Diagram overview(Workflow<S, ?> workflow) {
        return overview(workflow.machine(), workflow::stateName)
                .withoutTriggers()
                .withoutRows(TANGLING.asMatchPredicate());
    }

    /** Every row, with its trigger, guards and effects. A row that is on several edges has them on the first. */
    public static <S extends Enum<S>> Diagram detail(Machine<S, ?, ?, ?> machine) {
        return new Diagram(machine.name(), new Outline<>(machine, Enum::name).detail(), Wording.DETAIL, List.of());
    }

    /** Labels an overview's edge with the first of these rows that it has. Otherwise it shows its shortest name. */
    public Diagram headlining(List<String> rows) {
        return new Diagram(name, graph, wording, List.copyOf(rows));
    }

    /** Labels an overview's edges with names alone, though a row is a reply's or has no event. */
    public Diagram withoutTriggers() {
        return new Diagram(name, graph, wording == Wording.DETAIL ? wording : Wording.NAMES, headlines);
    }

    /** Leaves out the rows whose names match, such as those that lead from everywhere, and any node that only they touch. */
    public Diagram withoutRows(Predicate<String> unwanted) {
        return showing(graph.withoutRows(unwanted));
    }

    /** Leaves out a node and its edges. A parent takes its children with it; a group leaves its members. */
    public Diagram withoutNode(String node) {
        requireNode(node);
        return showing(graph.withoutNode(node));
    }

    /**
     * The part that leaves one node, for a machine that is too large to read whole. It has each row that applies anywhere in
     * the node: its own, those of its parents and groups, and those of its children or members.
     */
    public Diagram leaving(String node) {
        requireNode(node);
        return showing(graph.leaving(node));
    }

    /** In the order of the states, then the groups. */
    public List<Node> nodes() {
        return graph.nodes();
    }

    /** In the order of their sources, then of their targets. */
    public List<Edge> edges() {
        List<String> order = nodes().stream().map(Node::name).toList();
        Comparator<Arrow> byEdge = Comparator.<Arrow>comparingInt(arrow -> order.indexOf(arrow.from()))
                .thenComparingInt(arrow -> order.indexOf(arrow.to()))
                .thenComparing(Arrow::kind);
        Map<Arrow, List<Row<?, ?, ?, ?>>> bundles = graph.arrows().stream()
                .collect(Collectors.groupingBy(
                        arrow -> arrow,
                        () -> new TreeMap<>(byEdge),
                        Collectors.mapping(Arrow::row, Collectors.toList())));
        Labels labels = new Labels(graph.arrows());
        List<Edge> edges = new ArrayList<>();
        bundles.forEach((arrow, bundle) -> {
            List<Row<?, ?, ?, ?>> rows = bundle.stream().distinct().toList();
            edges.add(new Edge(
                    arrow.from(),
                    arrow.to(),
                    arrow.kind(),
                    rows.stream().map(Row::name).toList(),
                    wording == Wording.DETAIL
                            ? labels.describe(rows)
                            : Labels.summarise(rows, headlines, wording == Wording.SUMMARY)));
        });
        return List.copyOf(edges);
    }

    /** The diagram as Mermaid's {@code stateDiagram-v2}. */
    public String toMermaid() {
        return new Mermaid(new Picture(this)).write();
    }

    /** The diagram in Graphviz's DOT language. */
    public String toDot() {
        return new Dot(new Picture(this)).write(name);
    }

    private Diagram showing(Graph part) {
        return new Diagram(name, part, wording, headlines);
    }

    private void requireNode(String node) {
        if (nodes().stream().noneMatch(known -> known.name().equals(node))) {
            throw new IllegalArgumentException("the diagram of '" + name + "' has no node '" + node + "'");
        }
    }
}
