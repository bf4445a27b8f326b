package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.Report.Outcome;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.store.JournalDigest;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Spend;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out a ticket's part in a period. It reads the journal only of a ticket that did something then. */
record TicketPast(TicketRow row, Position<?, ?> position, List<JobRow> jobs, JournalDigest journal) {
    TicketAccount since(Instant start) {
        List<JobRow> recent = jobs.stream()
                .filter(job -> job.endedAt().map(end -> !end.isBefore(start)).orElse(true))
                .toList();
        Optional<Boolean> passed = recent.stream().anyMatch(job -> job.stage().judgesChange())
                ? new FirstReview(position, journal.judgements())
                        .among(jobs)
                        .filter(result -> !result.at().isBefore(start))
                        .map(FirstReview.Result::passed)
                : Optional.empty();
        return new TicketAccount(row.project(), row.card().key(), row.card().title(), recent, ending(start), passed);
    }

    private Optional<Ending> ending(Instant start) {
        Optional<String> dropped = position.dropped();
        if (dropped.isEmpty() && position.phase() != Phase.FINISHED) {
            return Optional.empty();
        }
        // A parked ticket's card can be canceled long after its last change of state.
        Instant at = dropped.flatMap(any -> position.facts().card().gone())
                .flatMap(any -> journal.cardGoneAt())
                .filter(row.since()::isBefore)
                .orElse(row.since());
        if (at.isBefore(start)) {
            return Optional.empty();
        }
        Optional<PullRequest> pr = position.facts().pullRequest();
        Optional<PullRequest> merged = pr.filter(it -> dropped.isEmpty() && it.state() == PullRequest.State.MERGED);
        Outcome outcome = merged.isPresent()
                ? Outcome.MERGED
                : dropped.isEmpty() && column(position) == Column.DONE ? Outcome.DONE : Outcome.CANCELED;
        return Optional.of(new Ending(
                row.project(),
                row.card().key(),
                row.card().title(),
                outcome,
                at,
                outcome == Outcome.CANCELED
                        ? dropped.or(() -> Optional.of("it ended as " + position.shownState()))
                        : Optional.empty(),
                pr,
                merged.flatMap(this::timeToMerge),
                jobs.stream().map(JobRow::spend).reduce(Spend.NONE, Spend::plus)));
    }

    /** A ticket that was started again after a merge is timed from then. The earlier merge's deploy watch is no start. */
    private Optional<Duration> timeToMerge(PullRequest pr) {
        Map<Long, Instant> merges = journal.merges();
        Instant merged = merges.getOrDefault(pr.number(), row.since());
        Instant earlier = merges.entrySet().stream()
                .filter(merge -> merge.getKey() < pr.number())
                .map(Map.Entry::getValue)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        return jobs.stream()
                .filter(job -> !job.stage().verifiesDeploy() && !job.startedAt().isBefore(earlier))
                .findFirst()
                .map(first -> Duration.between(first.startedAt(), merged))
                .filter(time -> !time.isNegative());
    }

    private static <S extends Enum<S>> Column column(Position<S, ?> position) {
        return position.workflow().column(position.state());
    }
}
