package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A machine as Markdown tables. */
public final class Markdown {
    private Markdown() {}

    /** The rows, in the order in which they are tried. */
    public static <S extends Enum<S>> String rows(Machine<S, ?, ?, ?> machine) {
        List<List<String>> lines = machine.rows().stream()
                .map(row -> List.of(
                        escape(row.name()),
                        from(machine, row),
                        escape(row.eventType().getSimpleName()),
                        list(row.guards()),
                        row.target().map(Enum::name).map(Markdown::escape).orElse(""),
                        list(row.effects())))
                .toList();
        return table(List.of("Row", "From", "On", "When", "To", "Effects"), lines);
    }

    private static <S extends Enum<S>> String from(Machine<S, ?, ?, ?> machine, Row<S, ?, ?, ?> row) {
        List<S> others = machine.states().stream()
                .filter(state -> !row.from().contains(state))
                .toList();
        if (row.from().size() <= 2 * others.size() + 2) {
            return list(row.from());
        }
        return others.isEmpty() ? "any" : "any but " + list(others);
    }

    static String table(List<String> headings, List<List<String>> lines) {
        return line(headings) + "|---".repeat(headings.size()) + "|\n"
                + lines.stream().map(Markdown::line).collect(Collectors.joining());
    }

    static String list(Collection<?> items) {
        return items.stream().map(String::valueOf).map(Markdown::escape).collect(Collectors.joining(", "));
    }

    /** An underscore inside a word and an ampersand before a space are plain text already. */
    static String escape(String text) {
        return text.replaceAll("\\s+", " ")
                .replaceAll("[\\\\|*`<\\[~$]|&(?! )|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])", "\\\\$0");
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
