package dev.sluice.benchmarks;

import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.port.Answer;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.JobResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The events of a ticket that goes from Todo to merged, with the polls that find nothing new. */
final class Life {
    static final int DECISIONS = 16;

    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final String HEAD = "a".repeat(40);

    record Moment(Status state, PipelineFacts facts, Event event) {}

    private Life() {}

    static List<Moment> moments() {
        var machine = Pipeline.machine();
        List<Moment> moments = new ArrayList<>();
        Status state = machine.initial();
        PipelineFacts facts = PipelineFacts.initial();
        for (Event event : events()) {
            moments.add(new Moment(state, facts, event));
            var decision = machine.step(state, facts, event);
            state = decision.state();
            facts = decision.facts();
        }
        if (state != Status.MERGED || facts.card().column() != Column.DONE || moments.size() != DECISIONS) {
            throw new IllegalStateException(moments.size() + " events leave the ticket " + state + " with " + facts);
        }
        return moments;
    }

    private static List<Event> events() {
        PullRequest open = PullRequest.builder()
                .mergeability(PullRequest.Mergeability.MERGEABLE)
                .number(1)
                .state(PullRequest.State.OPEN)
                .branch("agent/t-1")
                .head(HEAD)
                .createdAt(NOW)
                .build();
        return List.of(
                seen(Column.TODO),
                seen(Column.TODO),
                new Dispatch(NOW, new Brief("T-1", "A task", "What the task needs.")),
                new MoveDone(NOW, 0, 1),
                seen(Column.IN_PROGRESS),
                ended(1, Verdict.DONE),
                new MoveDone(NOW, 0, 2),
                ended(2, Verdict.PASS),
                new CardConfirmed(NOW, Column.IN_REVIEW),
                new PrOpened(NOW, HEAD, open),
                new MoveDone(NOW, 0, 3),
                seen(Column.IN_REVIEW),
                new PrSeen(NOW, open, false),
                new PrSeen(
                        NOW,
                        open.toBuilder()
                                .state(PullRequest.State.MERGED)
                                .mergeCommit(HEAD)
                                .build(),
                        false),
                new MoveDone(NOW, 0, 4),
                seen(Column.DONE));
    }

    private static Event seen(Column column) {
        return new CardSeen(NOW, 0, column, NOW);
    }

    private static Event ended(int job, Verdict verdict) {
        Answer answer = Answer.builder().verdict(verdict).text("Done.").build();
        return new JobEnded(
                NOW,
                JobResult.builder()
                        .number(job)
                        .answer(answer)
                        .head(HEAD)
                        .differsFromBase(true)
                        .changedFiles(job == 1)
                        .build());
    }
}
