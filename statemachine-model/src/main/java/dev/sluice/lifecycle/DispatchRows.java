package dev.sluice.lifecycle;

import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.JobResults.*;
import static dev.sluice.workflow.kit.QueuePart.REST;

import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Request;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.kit.CardPart;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** From Ready to a running planner: select, prevalidate, preflight, flip, spawn, comment. */
final class DispatchRows {
    private static final Request<Object, PreflightEnded, Effect> RUN_PREFLIGHT = Request.<Object, Effect>of(
                    "preflight", (facts, asking) -> new Preflight())
            .answeredByAny(PreflightEnded.class);

    private static final Guard<Object, PreflightEnded> PREFLIGHT_PASSED =
            Guard.of("preflight passed", (facts, ended) -> ended.failure().isEmpty());

    private static final Guard<LifecycleFacts, Object> KNOWS_A_PR = Guard.onFacts(
            "an earlier run had a PR", facts -> facts.pullRequest().isPresent());

    private DispatchRows() {}

    // spotless:off
    static void select(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.queue.offered("select", Set.of(READY)).when(CardPart.lastIn(Column.READY))
            .to(PREVALIDATING).update(RunUpdates::select);
        w.queue.takeSlotAgain(AT_WORK);
        w.queue.failCycles(plus(AT_WORK, READY));
        w.queue.reportCanceledBlockers(plus(AT_WORK, READY));
    }

    static void prevalidate(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        // It asks nothing of the forge, whose credentials are for the preflight to judge.
        w.jobs.start(w.next("prevalidate", PREVALIDATING), Task.of(Stage.PREVALIDATE), (facts, order) -> order);
        w.jobs.ended("prevalidation waits for the agent", PREVALIDATING).when(AGENT_UNAVAILABLE)
            .to(READY).update((facts, ended) -> facts.toBuilder().attempts(facts.attempts() - 1).build()).emit(holdAgent());
        w.jobs.ended("proceed", PREVALIDATING).when(verdict(Verdict.PROCEED))
            .to(PREFLIGHT).ask(RUN_PREFLIGHT);
        w.jobs.ended("prevalidation needs a person", PREVALIDATING).when(verdict(Verdict.NEEDS_HUMAN))
            .fails(agentSays("The agent needs a person before it can start"));
        w.jobs.ended("defer", PREVALIDATING).when(verdict(Verdict.DEFER), attemptsLeft(policy))
            .to(READY).update(RunUpdates::defer).start(REST, (facts, ended) -> ended.at().plus(policy.deferDelay())).emit(DEFER_CARD, DROP_WORKTREE);
        w.jobs.ended("deferred too often", PREVALIDATING).when(verdict(Verdict.DEFER))
            .fails(agentSays("It was deferred, and has used its " + policy.maxDefers() + " attempts"));
        w.jobs.ended("prevalidation failed", PREVALIDATING).when(FAILED_JOB, attemptsLeft(policy))
            .to(READY).update(note("The agent's first look at the ticket gave no verdict.")).start(REST, (facts, ended) -> retryAt(policy, ended, Math.max(0, facts.attempts() - 1)));
        w.jobs.ended("prevalidation failed too often", PREVALIDATING)
            .fails(Setbacks::lastAttempt).update(JobPart::noteFailure);
        w.jobs.aborted("prevalidation didn't start", Set.of(PREVALIDATING)).when(attemptsLeft(policy))
            .to(READY).update(note("The agent couldn't be started.")).start(REST, (facts, aborted) -> aborted.at().plus(policy.deferDelay()));
    }

    static void spawn(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        w.row("flip, stripping the labels", PREFLIGHT).onReply(RUN_PREFLIGHT, PreflightEnded.class).when(PREFLIGHT_PASSED, KNOWS_A_PR)
            .moveTo(SPAWNING).update(RunUpdates::beginRun).emit(removeMergeReady(policy), removeDeployChecked(policy));
        w.row("flip", PREFLIGHT).onReply(RUN_PREFLIGHT, PreflightEnded.class).when(PREFLIGHT_PASSED)
            .moveTo(SPAWNING).update(RunUpdates::beginRun);
        w.row("preflight failed", PREFLIGHT).onReply(RUN_PREFLIGHT, PreflightEnded.class)
            .fails(RowBuilder.because("The preflight failed, so no agent was started."));
        w.jobs.lastsThrough(Group.of("planner", SPAWNING, PLANNING));
        w.jobs.start(w.next("spawn", SPAWNING), Task.of(Stage.PLAN), LifecycleEffects::plan);
        w.jobs.launched("spawned", SPAWNING)
            .to(PLANNING).emit(CardPart.comment(facts -> "An agent is planning this ticket."));
        w.jobs.aborted("spawn failed", Set.of(SPAWNING)).when(attemptsLeft(policy))
            .moveTo(READY).update(note("The agent couldn't be started.")).start(REST, (facts, aborted) -> aborted.at().plus(policy.deferDelay()));
        w.jobs.aborted("spawn failed too often", Set.of(PREVALIDATING, SPAWNING))
            .fails(Setbacks::lastAttempt).update(JobPart::noteFailure);
    }
    // spotless:on

    private static Guard<LifecycleFacts, Object> attemptsLeft(Policy policy) {
        return Guard.onFacts("attempts left", facts -> facts.attempts() < policy.maxDefers());
    }

    private static BiFunction<LifecycleFacts, Event, LifecycleFacts> note(String reason) {
        return (facts, event) -> facts.withSetback(Optional.of(new Setback(reason, event.summary())));
    }
}
