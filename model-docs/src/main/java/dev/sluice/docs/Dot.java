package dev.sluice.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a diagram as DOT. */
final class Dot {
    private Dot() {}

    static String of(Diagram diagram) {
        List<String> lines = new ArrayList<>();
        lines.add("node [shape=box, style=rounded, fontname=Helvetica];");
        lines.add("edge [fontname=Helvetica, fontsize=10];");
        for (Diagram.Node node : diagram.nodes()) {
            String id = diagram.id(node.name());
            lines.add(
                    id + " [label=\"" + escape(node.name()) + "\"" + (node.terminal() ? ", peripheries=2" : "") + "];");
            if (node.initial()) {
                lines.add("start [shape=point, width=0.15];");
                lines.add("start -> " + id + ";");
            }
        }
        for (Diagram.Edge edge : diagram.edges()) {
            String label = edge.label().stream()
                    .map(line -> " " + escape(line) + "\\l")
                    .collect(Collectors.joining());
            lines.add(diagram.id(edge.from()) + " -> " + diagram.id(edge.to()) + " [label=\"" + label + "\"];");
        }
        return "digraph \"" + escape(diagram.name()) + "\" {\n"
                + String.join("\n", lines).indent(4) + "}\n";
    }

    /** Graphviz reads HTML entities even in a plain label. */
    private static String escape(String text) {
        return text.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("&", "&amp;")
                .replaceAll("\\s+", " ");
    }
}
