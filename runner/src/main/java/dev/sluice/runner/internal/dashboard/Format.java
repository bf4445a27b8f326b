package dev.sluice.runner.internal.dashboard;

import dev.sluice.workflow.internal.Prose;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How values are worded on a page. */
final class Format {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("d MMM, HH:mm:ss", Locale.ENGLISH);

    private Format() {}

    /** A name in snake case, as words. */
    static String label(String name) {
        return sentence(name.toLowerCase(Locale.ROOT)
                .replace('_', ' ')
                .replaceFirst("^pr ", "PR ")
                .replaceFirst("^ai ", "AI "));
    }

    static String sentence(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    static String line(String text, int limit) {
        return Prose.line(text, limit);
    }

    /** Keeps the end too if that is a question. */
    static String brief(String text, int limit) {
        return text.endsWith("?") ? Prose.bothEnds(text, limit) : line(text, limit);
    }

    static String time(Instant at) {
        return TIME.format(at.atZone(ZoneId.systemDefault()));
    }
}
