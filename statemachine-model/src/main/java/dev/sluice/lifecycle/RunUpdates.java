package dev.sluice.lifecycle;

import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.lifecycle.LifecycleFacts.Escalation;
import dev.sluice.lifecycle.LifecycleFacts.Setback;
import dev.sluice.port.Answer;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.internal.CardRules;
import dev.sluice.workflow.internal.JobRules;
import dev.sluice.workflow.internal.PushRules;
import dev.sluice.workflow.internal.Resumes;
import dev.sluice.workflow.internal.TimerRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How rows change the facts as a run begins, pauses and ends. */
final class RunUpdates {
    private static final Duration AGENT_PROBE = Duration.ofMinutes(5);

    private RunUpdates() {}

    /** Also records the end of the job or the move that caused it. */
    static LifecycleFacts escalate(LifecycleFacts facts, Event cause, Setback why) {
        LifecycleFacts noted = facts;
        if (cause instanceof JobEnded ended) {
            noted = endJob(facts, ended);
        } else if (cause instanceof MoveRejected rejected) {
            noted = CardRules.moveRejected(facts, rejected);
        }
        return release(noted).setback(why).build();
    }

    /** A watch that is cut short has checked nothing. */
    static LifecycleFacts abandon(LifecycleFacts facts, Event event) {
        return release(facts)
                .deploy(facts.deploy() == Deploy.WATCHED ? Deploy.UNCHECKED : facts.deploy())
                .build();
    }

    static LifecycleFacts requeueByDrag(LifecycleFacts facts, Event event) {
        return resumedAt(facts, event.at()).build();
    }

    static LifecycleFacts requeueLater(LifecycleFacts facts, Event event) {
        Instant due = Resumes.nextAllowed(facts.resumes(), event.at());
        return resumedAt(facts, due).notBefore(due).build();
    }

    static LifecycleFacts requeueWith(LifecycleFacts facts, String guidance) {
        LifecycleFacts.Builder queued = requeue(facts);
        return (guidance.isBlank() ? queued : queued.addGuidance(guidance.strip())).build();
    }

    /** A person repeats one step. */
    static LifecycleFacts retry(LifecycleFacts facts, Event event) {
        return release(facts)
                .retries(0)
                .spent(Spend.NONE)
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

    static LifecycleFacts asked(LifecycleFacts facts, Asked asked) {
        List<String> questions = Stream.concat(
                        facts.escalation().orElseThrow().questions().stream(), asked.questions().stream())
                .toList();
        return facts.toBuilder()
                .escalation(new Escalation(asked.escalation(), questions))
                .build();
    }

    static LifecycleFacts correctedOnce(LifecycleFacts facts, Event event) {
        return facts.toBuilder().automationUntil(Optional.empty()).build();
    }

    static LifecycleFacts foundElsewhere(LifecycleFacts facts, CardConfirmed found) {
        return foundIn(facts, found.column()).awaiting(Awaiting.NOTHING).build();
    }

    static LifecycleFacts moveDropped(LifecycleFacts facts, MoveSkipped skipped) {
        return foundIn(CardRules.moveSkipped(facts, skipped), skipped.found()).build();
    }

    static LifecycleFacts reportBlocker(LifecycleFacts facts, BlockerCanceled canceled) {
        return facts.toBuilder().addReportedBlockers(canceled.blocker()).build();
    }

    static LifecycleFacts select(LifecycleFacts facts, Dispatch dispatch) {
        return facts.toBuilder()
                .brief(dispatch.brief())
                .attempts(facts.attempts() + 1)
                .holdsSlot(true)
                .build();
    }

    static LifecycleFacts takeSlot(LifecycleFacts facts, Event event) {
        return facts.toBuilder().holdsSlot(true).notBefore(Optional.empty()).build();
    }

    static LifecycleFacts uncountAttempt(LifecycleFacts facts, JobEnded ended) {
        return release(endJob(facts, ended)).attempts(facts.attempts() - 1).build();
    }

    static LifecycleFacts defer(LifecycleFacts facts, JobEnded ended, Policy policy) {
        return release(endJob(facts, ended))
                .deferredAt(ended.at())
                .notBefore(ended.at().plus(policy.deferDelay()))
                .setback(Setbacks.agentSays("It was deferred").apply(facts, ended))
                .build();
    }

    static LifecycleFacts prevalidationFailed(LifecycleFacts facts, JobEnded ended, Policy policy) {
        return release(endJob(facts, ended))
                .notBefore(JobRules.retryAt(policy, ended, Math.max(0, facts.attempts() - 1)))
                .setback(new Setback("Prevalidation gave no verdict.", ended.summary()))
                .build();
    }

    static LifecycleFacts spawnFailed(LifecycleFacts facts, JobAborted aborted, Policy policy) {
        return release(facts)
                .notBefore(aborted.at().plus(policy.deferDelay()))
                .setback(new Setback("The agent couldn't be started.", aborted.reason()))
                .build();
    }

    /** Of earlier runs, only what people said and what last went wrong are kept. */
    static LifecycleFacts beginRun(LifecycleFacts facts, Event event) {
        return lasting(facts)
                .holdsSlot(true)
                .spent(facts.spent())
                .attempts(facts.attempts())
                .brief(facts.brief())
                .guidance(facts.guidance())
                .addAllGuidance(facts.revisions())
                .setback(facts.setback())
                .runStartedAt(event.at())
                .earlierPr(facts.pullRequest().map(PullRequest::number).orElse(0L))
                .build();
    }

    static LifecycleFacts endJob(LifecycleFacts facts, JobEnded ended) {
        return facts.toBuilder()
                .awaiting(Awaiting.NOTHING)
                .barred(PushRules.stillBarred(facts, ended))
                .spent(facts.spent().plus(ended.result().spend()))
                .build();
    }

    static LifecycleFacts countStoppedJob(LifecycleFacts facts, JobEnded ended) {
        return facts.toBuilder()
                .spent(facts.spent().plus(ended.result().spend()))
                .build();
    }

    static LifecycleFacts yieldSlot(LifecycleFacts facts, JobEnded ended) {
        return release(endJob(facts, ended)).build();
    }

    static LifecycleFacts backOff(LifecycleFacts facts, JobEnded ended, Policy policy) {
        return release(endJob(facts, ended))
                .notBefore(JobRules.retryAt(policy, ended, facts.retries()))
                .retries(facts.retries() + 1)
                .setback(new Setback(
                        "The last attempt failed.",
                        // A rework's task is in its setback, and must outlast the failure.
                        facts.owed().isPresent() && facts.setback().isPresent()
                                ? Setbacks.inFull(facts.setback().get()) + "\n" + ended.summary()
                                : ended.summary()))
                .build();
    }

    /** For a merge or a close that a read didn't bear out. */
    static LifecycleFacts tryLater(LifecycleFacts facts, Event event, Policy policy) {
        List<Duration> delays = policy.networkDelays();
        return facts.toBuilder()
                .awaiting(Awaiting.NOTHING)
                .notBefore(event.at().plus(delays.get(Math.min(facts.retries(), delays.size() - 1))))
                .retries(facts.retries() + 1)
                .build();
    }

    static LifecycleFacts planned(LifecycleFacts facts, JobEnded ended) {
        Answer answer = JobRules.answer(ended);
        return endJob(facts, ended).toBuilder()
                .plan(answer.text())
                .lane(answer.lane())
                .build();
    }

    static LifecycleFacts developed(LifecycleFacts facts, JobEnded ended) {
        return PrUpdates.advance(endJob(facts, ended), ended.result().head())
                .summary(PushRules.summary(facts, facts.summary(), ended))
                .setback(Optional.empty())
                .build();
    }

    static LifecycleFacts merged(LifecycleFacts facts, Event event) {
        return release(facts)
                .queueEntry(Optional.empty())
                .retries(0)
                .setback(Optional.empty())
                .barred(Optional.empty())
                .build();
    }

    static LifecycleFacts watch(LifecycleFacts facts, Event event) {
        return facts.toBuilder().deploy(Deploy.WATCHED).build();
    }

    static LifecycleFacts watchLater(LifecycleFacts facts, JobEnded ended) {
        Instant probe = ended.at().plus(AGENT_PROBE);
        return endJob(facts, ended).toBuilder()
                .notBefore(JobRules.answer(ended)
                        .resetsAt()
                        .filter(ended.at()::isBefore)
                        .map(reset -> TimerRules.earlier(reset, ended.at().plus(TimerRules.LONGEST_REST)))
                        .orElse(probe))
                .build();
    }

    static LifecycleFacts healthy(LifecycleFacts facts, Event event) {
        return facts.toBuilder().deploy(Deploy.HEALTHY).build();
    }

    static LifecycleFacts unhealthy(LifecycleFacts facts, JobEnded ended) {
        return endJob(facts, ended).toBuilder()
                .deploy(Deploy.FAILED)
                .setback(Setbacks.unverified(ended))
                .build();
    }

    static LifecycleFacts checked(LifecycleFacts facts, Event event) {
        return facts.toBuilder().deploy(Deploy.FAILED).build();
    }

    static LifecycleFacts finish(LifecycleFacts facts, Event event) {
        return lasting(facts).confirmed(facts.confirmed()).spent(facts.spent()).build();
    }

    /** What outlives a run. */
    private static LifecycleFacts.Builder lasting(LifecycleFacts facts) {
        return LifecycleFacts.builder()
                .card(facts.card())
                .job(facts.job())
                .pastWork(facts.pastWork())
                .keepsWorktree(facts.keepsWorktree())
                .resumes(facts.resumes())
                .reportedBlockers(facts.reportedBlockers())
                .answeredReviews(facts.answeredReviews())
                .queueEntry(facts.queueEntry())
                .lateEntryUntil(facts.lateEntryUntil())
                .pullRequest(facts.pullRequest());
    }

    /** A person wants new work, so no earlier merge or verdict can finish the ticket. */
    private static LifecycleFacts.Builder requeue(LifecycleFacts facts) {
        return lasting(facts)
                .brief(facts.brief())
                .guidance(facts.guidance())
                .addAllGuidance(facts.revisions())
                .setback(facts.setback());
    }

    private static LifecycleFacts.Builder resumedAt(LifecycleFacts facts, Instant at) {
        return requeue(facts).resumes(Resumes.plus(facts.resumes(), at));
    }

    /** Gives up the slot, and whatever was awaited. */
    private static LifecycleFacts.Builder release(LifecycleFacts facts) {
        return facts.toBuilder()
                .awaiting(Awaiting.NOTHING)
                .holdsSlot(false)
                .notBefore(Optional.empty())
                .waitingSince(Optional.empty())
                .escalation(Optional.empty());
    }

    private static LifecycleFacts.Builder foundIn(LifecycleFacts facts, Column column) {
        return facts.toBuilder()
                .card(facts.card().toBuilder().column(column).stuck(false).build());
    }
}
