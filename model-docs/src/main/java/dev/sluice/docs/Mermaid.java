package dev.sluice.docs;

import dev.sluice.docs.Diagram.Node;
import dev.sluice.fsm.internal.MermaidText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a diagram as Mermaid. */
final class Mermaid {
    private enum Style {
        GROUP("fill:none,stroke-dasharray:6 4"),
        STANDIN("fill:none,stroke-dasharray:1 3,font-style:italic"),
        EFFECTS("fill:none,stroke:none");

        final String css;

        Style(String css) {
            this.css = css;
        }
    }

    private final Picture picture;
    private final Map<Style, List<String>> styled = new EnumMap<>(Style.class);

    Mermaid(Picture picture) {
        this.picture = picture;
    }

    /** Lines stand outside every box, because Mermaid moves a state into any box in which a line names it. */
    String write() {
        List<String> lines = new ArrayList<>();
        picture.outermost().forEach(node -> lines.addAll(declare(node)));
        picture.start().ifPresent(node -> lines.add("[*] --> " + picture.id(node.name())));
        picture.lines().forEach(line -> lines.add(line.from() + " --> " + line.to() + ": " + label(line.label())));
        lines.addAll(finals(picture.outermost()));
        styled.forEach((style, ids) -> {
            String name = "sluice_" + style.name().toLowerCase(Locale.ROOT);
            lines.add("classDef " + name + " " + style.css);
            lines.add("class " + String.join(",", ids) + " " + name);
        });
        return "stateDiagram-v2\n" + String.join("\n", lines).indent(4);
    }

    private List<String> declare(Node node) {
        String id = picture.id(node.name());
        String state = state(node.name(), id);
        if (picture.isBox(node.name())) {
            return List.of(state + " {", String.join("\n", contents(node)).indent(4) + "}");
        }
        if (node.kind() == Node.Kind.GROUP) {
            style(id, Style.GROUP);
        }
        List<String> text = picture.text(node);
        return text.isEmpty() ? List.of(state) : List.of(state, id + ": " + label(text));
    }

    /** A box takes no description, and Mermaid 11 draws over a title of several lines, so its text is a bare node in it. */
    private List<String> contents(Node parent) {
        List<String> lines = new ArrayList<>();
        // Mermaid 11 aims a box's lines at the first thing in it, and the marker leaves them the most room.
        parent.initialChild().ifPresent(child -> lines.add("[*] --> " + picture.id(child)));
        List<String> text = picture.text(parent);
        if (!text.isEmpty()) {
            String id = style(picture.id(parent.name()) + "_text", Style.EFFECTS);
            lines.add(state(parent.name(), id));
            lines.add(id + ": " + label(text));
        }
        picture.children(parent).forEach(child -> lines.addAll(declare(child)));
        picture.standIns(parent).forEach((id, words) -> lines.add(state(words, style(id, Style.STANDIN))));
        lines.addAll(finals(picture.children(parent)));
        return lines;
    }

    private List<String> finals(List<Node> nodes) {
        return nodes.stream()
                .filter(Node::terminal)
                .map(node -> picture.id(node.name()) + " --> [*]")
                .toList();
    }

    private String style(String id, Style style) {
        styled.computeIfAbsent(style, key -> new ArrayList<>()).add(id);
        return id;
    }

    private static String state(String name, String id) {
        return "state \"" + MermaidText.escape(name) + "\" as " + id;
    }

    private static String label(List<String> lines) {
        return lines.stream().map(MermaidText::escape).collect(Collectors.joining("<br>"));
    }
}
