package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Nesting;
import dev.sluice.fsm.Place;
import dev.sluice.fsm.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A machine as Markdown tables. */
public final class Markdown {
    private Markdown() {}

    /** The rows as they were declared. They are tried in this order, except that a child's come before its parent's. */
    public static <S extends Enum<S>> String rows(Machine<S, ?, ?, ?> machine) {
        List<List<String>> lines = machine.rows().stream()
                .map(row -> List.of(
                        escape(row.name()),
                        from(machine, row),
                        escape(row.trigger().label()),
                        list(row.guards()),
                        row.target().map(Enum::name).map(Markdown::escape).orElse(""),
                        list(row.effects())))
                .toList();
        return table(List.of("Row", "From", "On", "When", "To", "Effects"), lines);
    }

    /** A line for each leaf and a column for each leaf. A cell names the rows that lead from the one to the other. */
    public static <S extends Enum<S>> String moves(Machine<S, ?, ?, ?> machine) {
        List<String> headings = new ArrayList<>(List.of("From"));
        machine.states().forEach(to -> headings.add("To " + escape(to.name())));
        List<List<String>> lines = new ArrayList<>();
        for (S from : machine.states()) {
            List<String> cells = new ArrayList<>(List.of(escape(from.name())));
            machine.states()
                    .forEach(to -> cells.add(list(machine.rows(from).stream()
                            .filter(row ->
                                    row.target().map(machine.nesting()::landing).equals(Optional.of(to)))
                            .map(Row::name)
                            .toList())));
            lines.add(cells);
        }
        return table(headings, lines);
    }

    /** Where each state is nested, what entering and leaving it does, and what it owns. A table of any groups follows. */
    public static <S extends Enum<S>> String states(Machine<S, ?, ?, ?> machine) {
        Nesting<S> nesting = machine.nesting();
        List<List<String>> states = nesting.all().stream()
                .map(state -> place(
                        machine,
                        new Place.State<>(state),
                        list(nesting.parent(state).stream().map(Enum::name).toList()),
                        list(nesting.children(state).stream()
                                .limit(1)
                                .map(Enum::name)
                                .toList())))
                .toList();
        List<List<String>> groups = machine.groups().stream()
                .map(group -> place(
                        machine,
                        group,
                        list(group.states().stream().map(Enum::name).toList())))
                .toList();
        return table(List.of("State", "Parent", "Initial child", "Entry", "Exit", "Owns"), states)
                + (groups.isEmpty() ? "" : "\n" + table(List.of("Group", "States", "Entry", "Exit", "Owns"), groups));
    }

    private static <S extends Enum<S>> List<String> place(
            Machine<S, ?, ?, ?> machine, Place<S> place, String... relatives) {
        return Stream.of(
                        List.of(escape(place.name())),
                        List.of(relatives),
                        List.of(
                                list(machine.entryEffects(place)),
                                list(machine.exitEffects(place)),
                                list(Places.owned(machine, place))))
                .flatMap(List::stream)
                .toList();
    }

    private static <S extends Enum<S>> String from(Machine<S, ?, ?, ?> machine, Row<S, ?, ?, ?> row) {
        if (!row.sources().stream()
                .allMatch(source ->
                        source instanceof Place.State<S> place && row.from().contains(place.state()))) {
            return list(row.sources());
        }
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
