package dev.sluice.lifecycle;

import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Tick;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.JobResults;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.QueuePart;
import dev.sluice.workflow.kit.RowBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How rows change the facts as a run begins, pauses and ends. */
final class RunUpdates {
    private RunUpdates() {}

    /** A watch that is cut short has checked nothing. */
    static LifecycleFacts abandon(LifecycleFacts facts, Object cause) {
        return facts.toBuilder()
                .waitingSince(Optional.empty())
                .deploy(facts.deploy() == Deploy.WATCHED ? Deploy.UNCHECKED : facts.deploy())
                .build();
    }

    /** A person wants new work, so no earlier merge or verdict can finish the ticket. Only what people said and what last went wrong are kept. */
    static LifecycleFacts requeue(LifecycleFacts facts) {
        return lasting(JobPart.newBudget(facts))
                .brief(facts.brief())
                .guidance(facts.guidance())
                .addAllGuidance(facts.revisions())
                .setback(facts.setback())
                .build();
    }

    /** A person repeats one step. */
    static LifecycleFacts retry(LifecycleFacts facts, Object cause) {
        return JobPart.newBudget(facts).toBuilder()
                .retries(0)
                .setback(Optional.empty())
                .barred(Optional.empty())
                .pushRefused(false)
                .triage(Triage.NONE)
                .queueFailures(List.of())
                .expectedChecks(List.of())
                .reviewedChecks(List.of())
                .updates(0)
                .labelSeen(false)
                .size(Optional.empty())
                .build();
    }

    static LifecycleFacts select(LifecycleFacts facts, Dispatch offer) {
        return facts.toBuilder()
                .brief(offer.brief())
                .attempts(facts.attempts() + 1)
                .build();
    }

    static LifecycleFacts defer(LifecycleFacts facts, JobEnded ended) {
        return facts.toBuilder()
                .deferredAt(ended.at())
                .setback(JobResults.agentSays("It was deferred").apply(facts, ended))
                .build();
    }

    static LifecycleFacts beginRun(LifecycleFacts facts, Event event) {
        return requeue(facts).toBuilder()
                .holdsSlot(true)
                .spent(facts.spent())
                .jobsBeforeBudget(facts.jobsBeforeBudget())
                .attempts(facts.attempts())
                .runStartedAt(event.at())
                .earlierPr(facts.pullRequest().map(PullRequest::number).orElse(0L))
                .build();
    }

    /** Ends a row on a merge or a close that didn't take effect: it counts the retry, and rests before the next. */
    static void tryLater(MachineBuilder<Step, LifecycleFacts, Event, Effect>.Then<?> row, Policy policy) {
        List<Duration> delays = policy.networkDelays();
        row.update((facts, cause) -> facts.withRetries(facts.retries() + 1))
                .start(
                        QueuePart.REST,
                        (facts, cause) -> RowBuilder.timeOf(cause)
                                .plus(delays.get(Math.min(facts.retries(), delays.size()) - 1)));
    }

    static LifecycleFacts developed(LifecycleFacts facts, JobEnded ended) {
        return PushPart.summarize(PrUpdates.follow(facts, ended.result().head()), ended)
                .withSetback(Optional.empty());
    }

    static LifecycleFacts merged(LifecycleFacts facts, Tick tick) {
        return facts.toBuilder()
                .waitingSince(Optional.empty())
                .queueEntry(Optional.empty())
                .retries(0)
                .setback(Optional.empty())
                .barred(Optional.empty())
                .build();
    }

    static LifecycleFacts watch(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().deploy(Deploy.WATCHED).build();
    }

    static LifecycleFacts healthy(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().deploy(Deploy.HEALTHY).build();
    }

    static LifecycleFacts unhealthy(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().deploy(Deploy.FAILED).build();
    }

    static LifecycleFacts finish(LifecycleFacts facts, Object cause) {
        return lasting(facts).confirmed(facts.confirmed()).spent(facts.spent()).build();
    }

    /** What outlives a run. */
    private static LifecycleFacts.Builder lasting(LifecycleFacts facts) {
        return LifecycleFacts.builder()
                .card(facts.card())
                .job(facts.job())
                .jobsBeforeBudget(facts.jobsBeforeBudget())
                .pastWork(facts.pastWork())
                .keepsWorktree(facts.keepsWorktree())
                .resumes(facts.resumes())
                .reportedBlockers(facts.reportedBlockers())
                .answeredReviews(facts.answeredReviews())
                .queueEntry(facts.queueEntry())
                .lateEntryUntil(facts.lateEntryUntil())
                .pullRequest(facts.pullRequest());
    }
}
