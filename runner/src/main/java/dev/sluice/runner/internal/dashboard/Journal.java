package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Transition;
import io.javalin.http.Context;
import java.util.List;
import java.util.stream.IntStream;

/**
 * As much of a ticket's journal as its page was asked for.
 *
 * @param entries all of them, oldest first
 * @param rows whether to show the machine's rows and the routine entries too
 * @param whole whether to go back to the first entry
 */
record Journal(List<Transition> entries, boolean rows, boolean whole) {
    private static final int NEWEST = 50;

    /** @param number counts all entries from 1, so that it stays the same as more come */
    record Line(int number, Transition entry) {}

    static Journal of(List<Transition> entries, Context request) {
        String wanted = request.queryParam("journal");
        return new Journal(entries, "rows".equals(wanted), wanted != null);
    }

    /** Newest first. */
    List<Line> lines() {
        return IntStream.iterate(entries.size(), number -> number > 0, number -> number - 1)
                .mapToObj(number -> new Line(number, entries.get(number - 1)))
                .filter(line -> rows || !line.entry().routine())
                .limit(whole ? Long.MAX_VALUE : NEWEST)
                .toList();
    }

    long earlier() {
        return whole
                ? 0
                : Math.max(0, entries.stream().filter(entry -> !entry.routine()).count() - NEWEST);
    }
}
