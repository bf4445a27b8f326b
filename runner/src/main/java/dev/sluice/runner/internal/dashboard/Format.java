package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.internal.Prose;
import java.text.NumberFormat;
import java.time.Duration;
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

    /** Keeps its lines. */
    static String cut(String text, int limit) {
        return text.codePointCount(0, text.length()) <= limit
                ? text
                : text.substring(0, text.offsetByCodePoints(0, limit)) + "… (cut)";
    }

    /** The page's script keeps these up to date, in the same way. */
    static String age(Instant since, Instant now) {
        Duration age = Duration.between(since, now);
        if (age.toMinutes() < 1) {
            return Math.max(0, age.toSeconds()) + "s";
        }
        if (age.toHours() < 1) {
            return age.toMinutes() + "m";
        }
        return age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
    }

    static String time(Instant at) {
        return TIME.format(at.atZone(ZoneId.systemDefault()));
    }

    /** Dollars where the agent reports them, and otherwise tokens. Empty if nothing was used. */
    static String cost(Spend spend) {
        if (spend.usd() > 0) {
            return spend.usd() < 0.005 ? "<$0.01" : String.format(Locale.ROOT, "$%,.2f", spend.usd());
        }
        return spend.tokens() > 0 ? tokens(spend.tokens()) : "";
    }

    static String tokens(long count) {
        NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
        compact.setMaximumFractionDigits(1);
        return compact.format(count) + " tokens";
    }

    static String pullRequest(PullRequest pr) {
        boolean draft = pr.draft() && pr.state() == PullRequest.State.OPEN;
        return "#" + pr.number() + " " + (draft ? "draft" : pr.state().name().toLowerCase(Locale.ROOT));
    }
}
