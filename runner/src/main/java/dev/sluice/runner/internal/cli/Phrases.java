package dev.sluice.runner.internal.cli;

import dev.sluice.runner.Transition;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How values are worded for people. */
final class Phrases {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    /** Includes the marks that reverse the direction of the rest of a line. */
    private static final Pattern BREAKS = Pattern.compile("[\\s\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069]+");

    private Phrases() {}

    /** So that a title can't pose as another line of output. */
    static String oneLine(String text) {
        return BREAKS.matcher(text).replaceAll(" ").strip();
    }

    /** With every line after the first set in, for the same reason. */
    static String indented(String text) {
        return text.strip().lines().collect(Collectors.joining("\n    "));
    }

    static String cut(String text, int most) {
        String line = oneLine(text);
        return line.codePointCount(0, line.length()) <= most
                ? line
                : line.substring(0, line.offsetByCodePoints(0, most - 3)) + "...";
    }

    static String time(Instant at) {
        return TIME.format(at.atZone(ZoneId.systemDefault()));
    }

    /** What a row did, without the ticket or the time. */
    static String transition(Transition step) {
        String states =
                step.fromState().equals(step.toState()) ? step.toState() : step.fromState() + " -> " + step.toState();
        String detail = addsNothing(step)
                ? ""
                : ": " + cut(step.detail(), 200).replaceFirst("^" + Pattern.quote(step.row() + ": "), "");
        String effects = step.effects().isEmpty() ? "" : " [" + oneLine(String.join(", ", step.effects())) + "]";
        return String.format("%-27s %s%s%s", states, step.row(), detail, effects);
    }

    private static boolean addsNothing(Transition step) {
        return step.detail().isBlank() || step.detail().equals("next step");
    }
}
