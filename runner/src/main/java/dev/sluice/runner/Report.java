package dev.sluice.runner;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Spend;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** What happened since some time, what it cost, and what needs a person now. Later releases add methods. */
public interface Report {
    Instant since();

    /** When the report was made. */
    Instant until();

    /** The tickets whose work was completed in the period, newest first. */
    List<Ending> finished();

    /** The tickets that ended in the period with their work incomplete, newest first. */
    List<Ending> canceled();

    /** The tickets that need a person now, whatever the period, the longest waiting first. */
    List<TicketStatus> needsPerson();

    /** What holds up work now, beyond single tickets. */
    List<Trouble> troubles();

    /** What the jobs that ended in the period used, and how many still run. Each breakdown adds up to it. */
    Cost cost();

    /** By the day in UTC on which a job ended, as for the daily budget. Oldest first, with idle days too. */
    List<Day> costByDay();

    /** The dearest first, as in the next two. */
    List<TicketCost> costByTicket();

    /** By what a job is called: its stage, the project's lens or the workflow's own task. */
    List<Share> costByStage();

    /** A job that used several models is a job of each, and its spend is shared among them. */
    List<Share> costByModel();

    /** Over the {@link #finished()} tickets that were merged. Empty if there are none. */
    Optional<Spread> timeToMerge();

    FirstPass firstPass();

    /** The same report, of the project with exactly this name. */
    Report only(String project);

    /** How a ticket ended. More may be added. */
    enum Outcome {
        MERGED,
        /** Its workflow put it in Done, with no merged pull request. */
        DONE,
        CANCELED
    }

    /**
     * A ticket that has ended.
     *
     * @param reason why it was canceled
     * @param timeToMerge from the start of its first job until Sluice saw the merge
     * @param spend of all its jobs, in the period or before
     */
    record Ending(
            String project,
            String key,
            String title,
            Outcome outcome,
            Instant at,
            Optional<String> reason,
            Optional<PullRequest> pullRequest,
            Optional<Duration> timeToMerge,
            Spend spend) {}

    /**
     * What some jobs used. The dollars are the whole cost only if every job has ended and reported a price.
     *
     * @param jobs those that have ended
     * @param unpricedJobs those of them that reported tokens but no price
     * @param silentJobs those of them that reported neither
     * @param runningJobs further jobs, whose use is unknown until they end
     */
    record Cost(Spend spend, int jobs, int unpricedJobs, long unpricedTokens, int silentJobs, int runningJobs) {}

    /** A day's cost, and each stage's part of it. */
    record Day(LocalDate date, Cost cost, List<Share> byStage) {}

    /** A stage's or a model's cost. */
    record Share(String name, Cost cost) {}

    /** What a ticket cost in the period. */
    record TicketCost(String project, String key, String title, Cost cost) {}

    /** How {@code count} durations are distributed. Half of them lie between the quartiles. */
    record Spread(
            int count,
            Duration shortest,
            Duration lowerQuartile,
            Duration median,
            Duration upperQuartile,
            Duration longest) {}

    /** Of the tickets whose first round of reviews ended in the period, how many it found nothing blocking in. */
    record FirstPass(int reviewed, int passed) {}
}
