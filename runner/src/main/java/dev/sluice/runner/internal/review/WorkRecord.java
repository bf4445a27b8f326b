package dev.sluice.runner.internal.review;

import dev.sluice.port.Answer;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Change.Review;
import dev.sluice.runner.Change.Summary;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the journal holds of one change. A ticket's facts keep only the latest of this, and drop it at the merge. */
record WorkRecord(List<Summary> summaries, List<Review> reviews, List<Check> checks) {
    static WorkRecord read(Queries stored, long ticket, Optional<PullRequest> shown) {
        Map<Integer, JobRow> jobs =
                stored.jobs(ticket).stream().collect(Collectors.toMap(JobRow::number, Function.identity()));
        List<Summary> summaries = new ArrayList<>();
        List<Review> reviews = new ArrayList<>();
        List<Check> checks = List.of();
        for (JournalRow entry : stored.journal(ticket)) {
            if (entry.event() instanceof Event.PrSeen seen) {
                PullRequest pr = seen.pullRequest();
                Optional<PullRequest> same = shown.filter(it -> it.number() == pr.number());
                if (same.isEmpty() && pr.state() == PullRequest.State.MERGED) {
                    summaries.clear();
                    reviews.clear();
                } else if (same.filter(it -> it.head().equals(pr.head())).isPresent()
                        && !pr.checks().isEmpty()) {
                    checks = pr.checks();
                }
            } else if (entry.event() instanceof Event.JobEnded ended) {
                // Taken out, so that a repeated report of its end counts once.
                JobRow job = jobs.remove(ended.result().number());
                if (job != null) {
                    add(job, ended, summaries, reviews);
                }
            }
        }
        return new WorkRecord(List.copyOf(summaries), List.copyOf(reviews), checks);
    }

    private static void add(JobRow job, Event.JobEnded ended, List<Summary> summaries, List<Review> reviews) {
        JobResult result = ended.result();
        Optional<Verdict> verdict = result.answer().flatMap(Answer::verdict);
        if (verdict.isEmpty()) {
            return;
        }
        Answer answer = result.answer().orElseThrow();
        if (job.stage().judgesChange()) {
            reviews.add(new Review(
                    job.number(),
                    job.task(),
                    ended.at(),
                    result.head(),
                    verdict.get(),
                    answer.text(),
                    answer.findings()));
        } else if (job.stage().access() == Stage.Access.EDIT
                && verdict.get() == Verdict.DONE
                && !answer.text().isBlank()) {
            summaries.add(new Summary(job.number(), ended.at(), result.head(), answer.text()));
        }
    }
}
