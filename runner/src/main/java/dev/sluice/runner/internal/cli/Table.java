package dev.sluice.runner.internal.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns. One that is empty in every row is left out. */
final class Table {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();
    private final Map<String, IntFunction<Terminal.Colour>> colours = new HashMap<>();

    Table(String... headings) {
        this.headings = List.of(headings);
    }

    Table colouring(String heading, IntFunction<Terminal.Colour> byRow) {
        colours.put(heading, byRow);
        return this;
    }

    void row(String... cells) {
        // Controls are replaced here, since spelling them out later would widen the cell.
        rows.add(Stream.of(cells)
                .map(cell -> Phrases.oneLine(cell).replaceAll("\\p{Cc}", "?"))
                .toList());
    }

    void print(Terminal terminal) {
        List<Integer> shown = IntStream.range(0, headings.size())
                .filter(column -> rows.stream().anyMatch(row -> !row.get(column).isEmpty()))
                .boxed()
                .toList();
        int[] widths = IntStream.range(0, headings.size()).map(this::widthOf).toArray();
        printRow(terminal, headings, shown, widths, heading -> Optional.of(Terminal.Colour.BOLD));
        IntStream.range(0, rows.size())
                .forEach(row -> printRow(
                        terminal,
                        rows.get(row),
                        shown,
                        widths,
                        heading -> Optional.ofNullable(colours.get(heading)).map(colour -> colour.apply(row))));
    }

    private void printRow(
            Terminal terminal,
            List<String> cells,
            List<Integer> shown,
            int[] widths,
            Function<String, Optional<Terminal.Colour>> colourOf) {
        int gap = 0;
        for (int column : shown) {
            String cell = cells.get(column);
            if (!cell.isEmpty()) {
                terminal.out().print(" ".repeat(gap));
                gap = 0;
                colourOf.apply(headings.get(column))
                        .ifPresentOrElse(
                                colour -> terminal.print(colour, cell),
                                () -> terminal.out().print(cell));
            }
            gap += widths[column] - width(cell) + 2;
        }
        terminal.out().println();
    }

    private int widthOf(int column) {
        return Stream.concat(Stream.of(headings), rows.stream())
                .mapToInt(row -> width(row.get(column)))
                .max()
                .orElse(0);
    }

    private static int width(String text) {
        return text.codePoints().map(Table::cellsFor).sum();
    }

    /** East Asian characters and emoji take two cells of a terminal, and combining marks none. */
    private static int cellsFor(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK || Character.getType(c) == Character.FORMAT) {
            return 0;
        }
        boolean wide = Character.isIdeographic(c)
                || (c >= 0x3000 && c <= 0x30FF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF);
        return wide ? 2 : 1;
    }
}
