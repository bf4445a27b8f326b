package dev.sluice.fsm.check;

import dev.sluice.fsm.internal.MermaidText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A way from the start to a fault. If the fault is a cycle, the trace ends with the steps that repeat. */
public final class Trace {
    /**
     * One step.
     *
     * @param sent whether the action reached the machine
     * @param outcome what the machine made of it
     */
    record Line(String actor, String label, boolean sent, String outcome, List<String> rows, List<String> effects) {
        @Override
        public String toString() {
            return actor + ": " + label + (sent ? " => " + outcome : "")
                    + (effects.isEmpty() ? "" : " / " + String.join(", ", effects));
        }
    }

    private final String machine;
    private final List<Line> lines;
    private final int loopStart;

    Trace(String machine, List<Line> lead, List<Line> loop) {
        this.machine = machine;
        this.lines = Stream.concat(lead.stream(), loop.stream()).toList();
        this.loopStart = lead.size();
    }

    /** How many steps there are, with those that repeat, and the start if it did anything. */
    public int length() {
        return lines.size();
    }

    /** Whether the last steps can repeat for ever. */
    public boolean loops() {
        return loopStart < lines.size();
    }

    /** The names of the rows taken, in order. */
    public List<String> rows() {
        return lines.stream().flatMap(line -> line.rows().stream()).toList();
    }

    /** The trace as a Mermaid sequence diagram. */
    public String toMermaid() {
        List<String> actors = lines.stream().map(Line::actor).distinct().toList();
        StringBuilder out = new StringBuilder("sequenceDiagram\n");
        for (int i = 0; i < actors.size(); i++) {
            out.append("    participant a%s as %s\n".formatted(i, MermaidText.escape(actors.get(i))));
        }
        out.append("    participant m as ").append(MermaidText.escape(machine)).append('\n');
        for (int i = 0; i < lines.size(); i++) {
            out.append(i == loopStart ? "    loop for ever\n" : "");
            out.append(mermaid(lines.get(i), "a" + actors.indexOf(lines.get(i).actor()))
                    .indent(i < loopStart ? 4 : 8));
        }
        return out.append(loops() ? "    end\n" : "").toString();
    }

    private static String mermaid(Line line, String actor) {
        String label = MermaidText.escape(line.label());
        if (!line.sent()) {
            return "Note over " + actor + ": " + label;
        }
        String note = Stream.concat(Stream.of(line.outcome()), line.effects().stream())
                .map(MermaidText::escape)
                .collect(Collectors.joining("<br>"));
        return actor + "->>m: " + label + "\nNote over m: " + note;
    }

    /** The trace as numbered lines of text. */
    @Override
    public String toString() {
        StringBuilder out = new StringBuilder(lines.isEmpty() ? "at the start\n" : "");
        for (int i = 0; i < lines.size(); i++) {
            out.append(i == loopStart ? "and then, for ever:\n" : "");
            out.append(i + 1).append(". ").append(lines.get(i)).append('\n');
        }
        return out.toString();
    }
}
