package dev.sluice.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a diagram as DOT. */
final class Dot {
    private Dot() {}

    static String of(Diagram diagram) {
        List<String> lines = new ArrayList<>();
        lines.add("node [shape=box, style=rounded, fontname=Helvetica, fontsize=12];");
        lines.add("edge [fontname=Helvetica, fontsize=10];");
        Map<String, List<String>> stays = diagram.stays();
        for (Diagram.Node node : diagram.nodes()) {
            String inside = stays.containsKey(node.name()) ? "\\n\\n" + label(stays.get(node.name())) : "";
            String id = diagram.id(node.name());
            lines.add(id + " [label=\"" + escape(node.name()) + inside + "\""
                    + (node.terminal() ? ", peripheries=2" : "") + "];");
            if (node.initial()) {
                lines.add("start [shape=point, width=0.15];");
                lines.add("start -> " + id + ";");
            }
        }
        for (Diagram.Edge edge : diagram.changes()) {
            lines.add(diagram.id(edge.from()) + " -> " + diagram.id(edge.to()) + " [label=\"" + label(edge.label())
                    + "\"];");
        }
        return "digraph \"" + escape(diagram.name()) + "\" {\n"
                + String.join("\n", lines).indent(4) + "}\n";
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
