package dev.sluice.docs;

import dev.sluice.fsm.internal.MermaidText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a diagram as Mermaid. */
final class Mermaid {
    private Mermaid() {}

    static String of(Diagram diagram) {
        List<String> lines = new ArrayList<>();
        Map<String, List<String>> stays = diagram.stays();
        for (Diagram.Node node : diagram.nodes()) {
            lines.add("state \"" + MermaidText.escape(node.name()) + "\" as " + diagram.id(node.name()));
            if (stays.containsKey(node.name())) {
                lines.add(diagram.id(node.name()) + ": " + label(stays.get(node.name())));
            }
        }
        diagram.nodes().stream()
                .filter(Diagram.Node::initial)
                .forEach(node -> lines.add("[*] --> " + diagram.id(node.name())));
        for (Diagram.Edge edge : diagram.changes()) {
            lines.add(diagram.id(edge.from()) + " --> " + diagram.id(edge.to()) + ": " + label(edge.label()));
        }
        diagram.nodes().stream()
                .filter(Diagram.Node::terminal)
                .forEach(node -> lines.add(diagram.id(node.name()) + " --> [*]"));
        return "stateDiagram-v2\n" + String.join("\n", lines).indent(4);
    }

    private static String label(List<String> lines) {
        return lines.stream().map(MermaidText::escape).collect(Collectors.joining("<br>"));
    }
}
