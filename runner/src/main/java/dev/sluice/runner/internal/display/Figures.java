package dev.sluice.runner.internal.display;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Spend;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** The short forms of a ticket's age, cost and pull request. */
public final class Figures {
    private Figures() {}

    /** The dashboard's script keeps these up to date, in the same way. */
    public static String age(Instant since, Instant now) {
        Duration age = Duration.between(since, now);
        if (age.toMinutes() < 1) {
            return Math.max(0, age.toSeconds()) + "s";
        }
        if (age.toHours() < 1) {
            return age.toMinutes() + "m";
        }
        return age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
    }

    /** Such as 2h 5m, 25m or 3m 20s. */
    public static String duration(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d" + rest(time.toHoursPart(), "h");
        }
        if (time.toHours() > 0) {
            return time.toHours() + "h" + rest(time.toMinutesPart(), "m");
        }
        if (time.toMinutes() >= 10) {
            return time.toMinutes() + "m";
        }
        return time.toMinutes() > 0 ? time.toMinutes() + "m" + rest(time.toSecondsPart(), "s") : time.toSeconds() + "s";
    }

    private static String rest(int count, String unit) {
        return count == 0 ? "" : " " + count + unit;
    }

    /** Dollars where the agent reports them, and otherwise tokens. Empty if nothing was used. */
    public static String cost(Spend spend) {
        if (spend.usd() > 0) {
            return spend.usd() < 0.005 ? "<$0.01" : String.format(Locale.ROOT, "$%,.2f", spend.usd());
        }
        return spend.tokens() > 0 ? tokens(spend.tokens()) : "";
    }

    public static String tokens(long count) {
        return compact(count) + " tokens";
    }

    /** Such as 1.2M. */
    public static String compact(long count) {
        NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
        compact.setMaximumFractionDigits(1);
        return compact.format(count);
    }

    public static String pullRequest(PullRequest pr) {
        boolean draft = pr.draft() && pr.state() == PullRequest.State.OPEN;
        return "#" + pr.number() + " " + (draft ? "draft" : pr.state().name().toLowerCase(Locale.ROOT));
    }
}
