package dev.sluice.docs;

import dev.sluice.docs.Diagram.Edge;
import dev.sluice.docs.Diagram.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What Mermaid and DOT both draw of a diagram. Neither can draw a line between a box and something in it, so such a line
 * starts or ends at a stand-in: a small node in the box that speaks for the parent.
 */
final class Picture {
    /**
     * An edge that is drawn as a line, between the identifiers of two nodes or stand-ins.
     *
     * @param within the innermost parent whose box holds both ends
     */
    record Line(String from, String to, List<String> label, Optional<String> within) {}

    private final List<Node> nodes;
    private final List<Edge> edges;
    private final List<Line> lines;

    Picture(Diagram diagram) {
        this.nodes = diagram.nodes();
        this.edges = diagram.edges();
        this.lines = edges.stream()
                .filter(edge -> edge.kind() != Edge.Kind.STAY)
                .map(this::line)
                .toList();
    }

    List<Node> nodes() {
        return nodes;
    }

    List<Node> outermost() {
        return nodes.stream().filter(node -> node.parent().isEmpty()).toList();
    }

    List<Node> children(Node parent) {
        return nodes.stream()
                .filter(node -> node.parent().equals(Optional.of(parent.name())))
                .toList();
    }

    /** Where the machine's initial marker points: the initial leaf, or the outermost parent that leads to it. */
    Optional<Node> start() {
        return nodes.stream().filter(Node::initial).findFirst().map(this::outermostLeadingTo);
    }

    /** What is written under a node's name. Rows that stay are written there, where no line crosses them. */
    List<String> text(Node node) {
        List<String> text = new ArrayList<>(Labels.members(node));
        text.addAll(Labels.effects(node));
        edges.stream()
                .filter(edge -> edge.kind() == Edge.Kind.STAY && edge.from().equals(node.name()))
                .forEach(edge -> text.addAll(edge.label()));
        return text;
    }

    List<Line> lines() {
        return lines;
    }

    /** By identifier, the words of the stand-ins that the parent's box needs. */
    Map<String, String> standIns(Node parent) {
        Map<String, String> standIns = new LinkedHashMap<>();
        if (lines.stream().anyMatch(line -> line.from().equals(anywhereIn(parent.name())))) {
            standIns.put(anywhereIn(parent.name()), "anywhere in " + parent.name());
        }
        if (lines.stream().anyMatch(line -> line.to().equals(again(parent.name())))) {
            standIns.put(again(parent.name()), "re-enter " + parent.name());
        }
        return standIns;
    }

    /** Whether the node has others in it. A parent whose children were all left out doesn't. */
    boolean isBox(String node) {
        return nodes.stream().anyMatch(other -> other.parent().equals(Optional.of(node)));
    }

    /** An identifier for the node that is safe in any format, whatever its name. */
    String id(String node) {
        return "s" + nodes.stream().map(Node::name).toList().indexOf(node);
    }

    /** The boxes around a node, from the inside out. */
    private List<String> around(String name) {
        return nodes.stream()
                .filter(node -> node.name().equals(name))
                .flatMap(node -> node.parent().stream())
                .flatMap(parent -> Stream.concat(Stream.of(parent), around(parent).stream()))
                .toList();
    }

    private Line line(Edge edge) {
        if (around(edge.to()).contains(edge.from())) {
            return new Line(anywhereIn(edge.from()), id(edge.to()), edge.label(), Optional.of(edge.from()));
        }
        if (around(edge.from()).contains(edge.to())) {
            return new Line(id(edge.from()), again(edge.to()), edge.label(), Optional.of(edge.to()));
        }
        Optional<String> within =
                around(edge.from()).stream().filter(around(edge.to())::contains).findFirst();
        return new Line(id(edge.from()), id(edge.to()), edge.label(), within);
    }

    private String anywhereIn(String parent) {
        return id(parent) + "_any";
    }

    private String again(String parent) {
        return id(parent) + "_again";
    }

    private Node outermostLeadingTo(Node node) {
        return nodes.stream()
                .filter(parent -> parent.initialChild().equals(Optional.of(node.name())))
                .findFirst()
                .map(this::outermostLeadingTo)
                .orElse(node);
    }
}
