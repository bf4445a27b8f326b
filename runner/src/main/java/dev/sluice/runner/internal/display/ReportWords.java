package dev.sluice.runner.internal.display;

import dev.sluice.runner.Report;
import dev.sluice.runner.Report.Cost;
import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.Report.FirstPass;
import dev.sluice.runner.Report.Spread;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A report's figures in words, the same in the terminal and on the page. A cost that isn't known is never $0. */
public final class ReportWords {
    private static final DateTimeFormatter START = DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm z", Locale.ENGLISH);

    private ReportWords() {}

    public static String period(Report report) {
        return report.since().isAfter(Instant.EPOCH)
                ? "since " + START.format(report.since().atZone(ZoneId.systemDefault()))
                : "of all time";
    }

    /** The dollars, or why there are none. Empty if there is no job. */
    public static String price(Cost cost) {
        if (cost.spend().usd() > 0) {
            return Figures.cost(cost.spend()) + (cost.unpricedJobs() > 0 ? "+" : "");
        }
        if (cost.jobs() > 0) {
            return cost.unpricedJobs() > 0 ? "no price" : "not reported";
        }
        return cost.runningJobs() > 0 ? "not yet known" : "";
    }

    public static String tokens(Cost cost) {
        return cost.spend().tokens() > 0 ? Figures.compact(cost.spend().tokens()) : "";
    }

    public static String jobs(Cost cost) {
        String running = cost.runningJobs() + " running";
        if (cost.runningJobs() == 0) {
            return Integer.toString(cost.jobs());
        }
        return cost.jobs() == 0 ? running : cost.jobs() + " + " + running;
    }

    /** Such as "$4.20 and 1.2M tokens in 14 jobs". */
    public static String total(Cost cost) {
        if (cost.jobs() == 0) {
            return "No job ended in this period";
        }
        Spend spend = cost.spend();
        String used = Figures.cost(spend)
                + (spend.usd() > 0 && spend.tokens() > 0 ? " and " + Figures.tokens(spend.tokens()) : "");
        return used.isEmpty() ? count(cost.jobs(), "job") + " ended" : used + " in " + count(cost.jobs(), "job");
    }

    /** What the dollars leave out, as sentences. */
    public static List<String> caveats(Cost cost) {
        List<String> caveats = new ArrayList<>();
        if (cost.unpricedJobs() > 0) {
            caveats.add(count(cost.unpricedJobs(), "job") + " reported " + Figures.tokens(cost.unpricedTokens())
                    + " but no price" + (cost.spend().usd() > 0 ? ": a + marks the sums that leave them out." : "."));
        }
        if (cost.silentJobs() > 0) {
            caveats.add(count(cost.silentJobs(), "job") + " reported neither tokens nor a price.");
        }
        if (cost.runningJobs() > 0) {
            caveats.add(
                    cost.runningJobs() == 1
                            ? "1 job is still running, and counts when it ends."
                            : cost.runningJobs() + " jobs are still running, and count when they end.");
        }
        return caveats;
    }

    /** Such as "merged", or why the ticket was canceled. */
    public static String outcome(Ending ending) {
        return ending.reason().orElse(ending.outcome().name().toLowerCase(Locale.ROOT));
    }

    /** With its state, unless the outcome says that. */
    public static String pullRequest(Ending ending) {
        return ending.pullRequest()
                .map(pr -> ending.outcome() == Report.Outcome.MERGED ? "#" + pr.number() : Figures.pullRequest(pr))
                .orElse("");
    }

    /** What there is to say beside the median. */
    public static String spread(Spread times) {
        String range = Figures.duration(times.shortest()) + " to " + Figures.duration(times.longest());
        if (times.count() < 4) {
            return count(times.count(), "merge") + (times.count() == 1 ? "" : ", from " + range);
        }
        return count(times.count(), "merge") + ", from " + range + "; the middle half took "
                + Figures.duration(times.lowerQuartile()) + " to " + Figures.duration(times.upperQuartile());
    }

    /** Rounding never makes it 0% or 100%. */
    public static String rate(FirstPass reviews) {
        long percent = Math.round(100.0 * reviews.passed() / reviews.reviewed());
        boolean mixed = reviews.passed() > 0 && reviews.passed() < reviews.reviewed();
        return (mixed ? Math.max(1, Math.min(99, percent)) : percent) + "%";
    }

    public static String passes(FirstPass reviews) {
        return reviews.passed() + " of " + count(reviews.reviewed(), "ticket") + " passed the first round of reviews";
    }

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
