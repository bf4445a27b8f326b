package dev.sluice.benchmarks;

import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.port.Answer;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;

/** The limit that no table can beat: the next state alone, from only the tests that a ticket's usual path needs. */
final class HandWritten {
    private HandWritten() {}

    static Status next(Status state, PipelineFacts facts, Event event) {
        if (event instanceof PrSeen seen) {
            boolean ours = facts.pullRequest().isPresent()
                    && facts.pullRequest().get().number() == seen.pullRequest().number();
            return ours && seen.pullRequest().state() == PullRequest.State.MERGED ? Status.MERGED : state;
        }
        return switch (state) {
            case PENDING -> {
                if (event instanceof CardSeen seen) {
                    yield facts.card().isFresh(seen.mark()) && seen.column() == Column.BACKLOG ? Status.PAUSED : state;
                }
                yield event instanceof Dispatch
                                && facts.card().move().isEmpty()
                                && facts.waits().timers().isEmpty()
                        ? Status.RUNNING
                        : state;
            }
            case RUNNING -> ends(facts, event, Verdict.DONE) ? Status.REVIEWING : state;
            case REVIEWING -> {
                if (event instanceof PrOpened opened) {
                    yield opened.commit().equals(facts.head().orElse(null)) ? Status.PR_OPEN : state;
                }
                yield ends(facts, event, Verdict.FAIL) ? Status.RUNNING : state;
            }
            case PAUSED, FAILED ->
                event instanceof CardSeen seen && facts.card().isFresh(seen.mark()) && seen.column() == Column.TODO
                        ? Status.PENDING
                        : state;
            case PR_OPEN, MERGED -> state;
        };
    }

    private static boolean ends(PipelineFacts facts, Event event, Verdict verdict) {
        return event instanceof JobEnded ended
                && ended.result().number() == facts.job()
                && ended.result().answer().flatMap(Answer::verdict).orElse(null) == verdict;
    }
}
