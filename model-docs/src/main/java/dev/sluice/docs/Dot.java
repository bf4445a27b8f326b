package dev.sluice.docs;

import dev.sluice.docs.Diagram.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes a diagram as DOT. A parent is a cluster. Graphviz draws lines only between nodes, so a parent's identifier is
 * that of its initial marker, and a line from or to it is cut off at the cluster's border. Graphviz may leave
 * a label on the part that is cut off, so the label of such a line is a node that the line runs through.
 */
final class Dot {
    private final Picture picture;
    private final Set<String> boxes;

    Dot(Picture picture) {
        this.picture = picture;
        this.boxes = picture.nodes().stream()
                .map(Node::name)
                .filter(picture::isBox)
                .map(picture::id)
                .collect(Collectors.toSet());
    }

    String write(String name) {
        return "digraph \"" + escape(name) + "\" {\n"
                + String.join("\n", statements()).indent(4) + "}\n";
    }

    private List<String> statements() {
        List<String> lines = new ArrayList<>();
        if (!boxes.isEmpty()) {
            // Without newrank, Graphviz fails on some graphs whose lines cross clusters.
            lines.add("graph [compound=true, newrank=true, fontname=Helvetica, fontsize=12];");
        }
        lines.add("node [shape=box, style=rounded, fontname=Helvetica, fontsize=12];");
        lines.add("edge [fontname=Helvetica, fontsize=10];");
        Optional<Node> start = picture.start();
        for (Node node : picture.outermost()) {
            lines.addAll(declare(node));
            if (start.filter(target -> holds(node, target)).isPresent()) {
                String first = picture.id(start.orElseThrow().name());
                lines.add("start [shape=point, width=0.15];");
                lines.add(edge("start", first, border("lhead", first)));
            }
        }
        lines.addAll(labelNodes(Optional.empty()));
        picture.lines().forEach(line -> lines.addAll(draw(line)));
        return lines;
    }

    private boolean holds(Node node, Node other) {
        return node.equals(other) || picture.children(node).stream().anyMatch(child -> holds(child, other));
    }

    private List<String> declare(Node node) {
        String id = picture.id(node.name());
        List<String> text = picture.text(node);
        String label = "label=\"" + escape(node.name()) + (text.isEmpty() ? "" : "\\n\\n" + label(text)) + "\"";
        if (!boxes.contains(id)) {
            return List.of(id + " [" + label
                    + (node.terminal() ? ", peripheries=2" : "")
                    + (node.kind() == Node.Kind.GROUP ? ", style=\"rounded,dashed\"" : "") + "];");
        }
        List<String> lines = new ArrayList<>();
        lines.add("graph [" + label + ", style=rounded, margin=16];");
        lines.add(id + " [shape=point, width=0.15" + (node.initialChild().isEmpty() ? ", style=invis" : "") + "];");
        picture.children(node).forEach(child -> lines.addAll(declare(child)));
        picture.standIns(node)
                .forEach((standIn, words) ->
                        lines.add(standIn + " [label=\"" + escape(words) + "\", style=\"rounded,dotted\"];"));
        node.initialChild().map(picture::id).ifPresent(child -> lines.add(edge(id, child, border("lhead", child))));
        lines.addAll(labelNodes(Optional.of(node.name())));
        return List.of("subgraph cluster_" + id + " {", String.join("\n", lines).indent(4) + "}");
    }

    private List<String> labelNodes(Optional<String> within) {
        return picture.lines().stream()
                .filter(line -> touchesBox(line) && line.within().equals(within))
                .map(line -> labelId(line) + " [label=\"" + label(line.label()) + "\", shape=plain, fontsize=10];")
                .toList();
    }

    private List<String> draw(Picture.Line line) {
        if (!touchesBox(line)) {
            return List.of(edge(line.from(), line.to(), List.of("label=\"" + label(line.label()) + "\"")));
        }
        List<String> firstHalf = new ArrayList<>(border("ltail", line.from()));
        firstHalf.add("arrowhead=none");
        return List.of(
                edge(line.from(), labelId(line), firstHalf),
                edge(labelId(line), line.to(), border("lhead", line.to())));
    }

    private boolean touchesBox(Picture.Line line) {
        return boxes.contains(line.from()) || boxes.contains(line.to());
    }

    private static String labelId(Picture.Line line) {
        return line.from() + "_to_" + line.to();
    }

    private List<String> border(String end, String id) {
        return boxes.contains(id) ? List.of(end + "=cluster_" + id) : List.of();
    }

    private static String edge(String from, String to, List<String> attributes) {
        return from + " -> " + to + (attributes.isEmpty() ? "" : " [" + String.join(", ", attributes) + "]") + ";";
    }

    private static String label(List<String> lines) {
        return lines.stream().map(line -> " " + escape(line) + "\\l").collect(Collectors.joining());
    }

    /** Graphviz reads HTML entities even in a plain label. */
    private static String escape(String text) {
        return text.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("&", "&amp;")
                .replaceAll("\\s+", " ");
    }
}
