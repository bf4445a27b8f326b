package dev.sluice.runner.internal.cli;

import dev.sluice.runner.Advice;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.internal.CommentOrder;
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

    static String state(TicketStatus ticket) {
        return ticket.dropped().isPresent() ? "dropped" : ticket.state();
    }

    static String trouble(Trouble trouble, boolean withProject) {
        return (trouble.needsPerson() ? "Needs a person" : "Held up") + (withProject ? " in " + trouble.project() : "")
                + ", for " + Figures.age(trouble.since(), Instant.now()) + ": " + oneLine(trouble.text());
    }

    /** The key loses its {@code #}, with which a shell would start a comment. */
    static String advice(Advice advice, String key, boolean localForge) {
        String ticket = key.replace("#", "");
        String act = switch (advice.kind()) {
            case ORDER -> {
                Command command = advice.command().orElseThrow();
                yield "sluice " + command.name().toLowerCase(Locale.ROOT) + " " + ticket
                        + (CommentOrder.takesWords(command) ? " TEXT" : "");
            }
            case MOVE -> "move the card to " + advice.column().orElseThrow();
            case MERGE -> localForge ? "sluice merge " + ticket : "merge the pull request";
            case RESUME -> "sluice resume";
        };
        return act + ": " + advice.outcome();
    }

    /** The machine's view of an entry: its states, row, event and effects. */
    static String row(Transition step) {
        String states =
                step.fromState().equals(step.toState()) ? step.toState() : step.fromState() + " -> " + step.toState();
        String detail = addsNothing(step) ? "" : ": " + cut(step.detail(), 200);
        String effects = step.effects().isEmpty() ? "" : " [" + oneLine(String.join(", ", step.effects())) + "]";
        return states + ", by the row '" + step.row() + "'" + detail + effects;
    }

    private static boolean addsNothing(Transition step) {
        return step.detail().isBlank() || step.event().equals("pulse");
    }
}
