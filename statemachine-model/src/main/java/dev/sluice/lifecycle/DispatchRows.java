package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.DEFER_CARD;
import static dev.sluice.lifecycle.LifecycleEffects.DROP_WORKTREE;
import static dev.sluice.lifecycle.LifecycleEffects.RUN_PREFLIGHT;
import static dev.sluice.lifecycle.LifecycleEffects.START_PLAN;
import static dev.sluice.lifecycle.LifecycleEffects.START_PREVALIDATE;
import static dev.sluice.lifecycle.LifecycleEffects.removeDeployChecked;
import static dev.sluice.lifecycle.LifecycleEffects.removeMergeReady;
import static dev.sluice.lifecycle.LifecycleGuards.ABORTED_JOB;
import static dev.sluice.lifecycle.LifecycleGuards.AGENT_UNAVAILABLE;
import static dev.sluice.lifecycle.LifecycleGuards.HOLDS_SLOT;
import static dev.sluice.lifecycle.LifecycleGuards.KNOWS_A_PR;
import static dev.sluice.lifecycle.LifecycleGuards.NOT_YET_REPORTED;
import static dev.sluice.lifecycle.LifecycleGuards.PREFLIGHT_PASSED;
import static dev.sluice.lifecycle.LifecycleGuards.STARTED_JOB;
import static dev.sluice.lifecycle.LifecycleGuards.attemptsLeft;
import static dev.sluice.lifecycle.LifecycleGuards.awaiting;
import static dev.sluice.lifecycle.LifecycleGuards.due;
import static dev.sluice.lifecycle.Step.PLANNING;
import static dev.sluice.lifecycle.Step.PREFLIGHT;
import static dev.sluice.lifecycle.Step.PREVALIDATING;
import static dev.sluice.lifecycle.Step.READY;
import static dev.sluice.lifecycle.Step.SPAWNING;
import static dev.sluice.lifecycle.Steps.AT_WORK;
import static dev.sluice.lifecycle.Steps.plus;
import static dev.sluice.workflow.internal.CardRules.SETTLED;
import static dev.sluice.workflow.internal.CardRules.lastIn;
import static dev.sluice.workflow.internal.CardRules.move;
import static dev.sluice.workflow.internal.JobRules.FAILED_JOB;
import static dev.sluice.workflow.internal.JobRules.budgetLeft;
import static dev.sluice.workflow.internal.JobRules.holdAgent;
import static dev.sluice.workflow.internal.JobRules.verdict;

import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Policy;

/** From Ready to a running planner: select, prevalidate, preflight, flip, spawn, comment. */
final class DispatchRows {
    private DispatchRows() {}

    static void declare(Table table) {
        select(table);
        prevalidate(table, table.policy);
        spawn(table, table.policy);
    }

    // spotless:off
    private static void select(Table table) {
        table.row("select").from(READY).on(Dispatch.class).when(SETTLED, lastIn(Column.READY), due(table.policy), budgetLeft(table.policy))
                .to(PREVALIDATING).update(RunUpdates::select).emit(START_PREVALIDATE);
        table.escalate(table.row("no budget to prevalidate").from(READY).on(Dispatch.class).when(SETTLED, lastIn(Column.READY), due(table.policy)),
                Setbacks::budgetSpent);
        table.row("take a slot again").from(AT_WORK).on(Dispatch.class).when(not(HOLDS_SLOT), SETTLED, due(table.policy))
                .stay().update(RunUpdates::takeSlot);
        table.escalate(table.row("cycle").from(plus(AT_WORK, READY)).on(CycleFound.class).when(not(HOLDS_SLOT), SETTLED),
                Setbacks::cycle);
        table.row("blocker canceled").from(plus(AT_WORK, READY)).on(BlockerCanceled.class).when(NOT_YET_REPORTED)
                .stay().update(RunUpdates::reportBlocker).emit(Notices.ALERT_BLOCKER);
    }

    private static void prevalidate(Table table, Policy policy) {
        table.jobEnded("prevalidation waits for the agent", PREVALIDATING).when(AGENT_UNAVAILABLE)
                .to(READY).update(RunUpdates::uncountAttempt).emit(holdAgent());
        table.jobEnded("proceed", PREVALIDATING).when(verdict(Verdict.PROCEED))
                .to(PREFLIGHT).update(RunUpdates::endJob).emit(RUN_PREFLIGHT);
        table.escalate(table.jobEnded("prevalidation needs a person", PREVALIDATING).when(verdict(Verdict.NEEDS_HUMAN)),
                Setbacks.agentSays("Prevalidation asks for a person"));
        table.jobEnded("defer", PREVALIDATING).when(verdict(Verdict.DEFER), attemptsLeft(policy))
                .to(READY).update((facts, ended) -> RunUpdates.defer(facts, ended, policy)).emit(DEFER_CARD, DROP_WORKTREE);
        table.escalate(table.jobEnded("deferred too often", PREVALIDATING).when(verdict(Verdict.DEFER)),
                Setbacks.agentSays("It was deferred, and has used its " + policy.maxDefers() + " attempts"));
        table.jobEnded("prevalidation failed", PREVALIDATING).when(FAILED_JOB, attemptsLeft(policy))
                .to(READY).update((facts, ended) -> RunUpdates.prevalidationFailed(facts, ended, policy));
        table.escalate(table.jobEnded("prevalidation failed too often", PREVALIDATING), Setbacks::lastAttempt);
        table.row("prevalidation didn't start").from(PREVALIDATING).on(JobAborted.class).when(ABORTED_JOB, attemptsLeft(policy))
                .to(READY).update((facts, aborted) -> RunUpdates.spawnFailed(facts, aborted, policy));
    }

    private static void spawn(Table table, Policy policy) {
        var awaited = awaiting(Awaiting.PREFLIGHT);
        table.row("flip, stripping the labels").from(PREFLIGHT).on(PreflightEnded.class).when(awaited, PREFLIGHT_PASSED, KNOWS_A_PR)
                .to(SPAWNING).update(RunUpdates::beginRun)
                .emit(move(Column.PLANNING), removeMergeReady(policy), removeDeployChecked(policy));
        table.row("flip").from(PREFLIGHT).on(PreflightEnded.class).when(awaited, PREFLIGHT_PASSED)
                .to(SPAWNING).update(RunUpdates::beginRun).emit(move(Column.PLANNING));
        table.escalate(table.row("preflight failed").from(PREFLIGHT).on(PreflightEnded.class).when(awaited),
                Setbacks.because("The preflight failed, so no agent was started."));
        table.next("spawn", SPAWNING).when(budgetLeft(policy))
                .stay().emit(START_PLAN);
        table.row("spawned").from(SPAWNING).on(JobStarted.class).when(STARTED_JOB)
                .to(PLANNING).emit(Notices.COMMENT_SPAWNED);
        table.row("spawn failed").from(SPAWNING).on(JobAborted.class).when(ABORTED_JOB, attemptsLeft(policy))
                .to(READY).update((facts, aborted) -> RunUpdates.spawnFailed(facts, aborted, policy)).emit(move(Column.READY));
        table.escalate(table.row("spawn failed too often").from(PREVALIDATING, SPAWNING).on(JobAborted.class).when(ABORTED_JOB),
                Setbacks::lastAttempt);
    }
    // spotless:on
}
