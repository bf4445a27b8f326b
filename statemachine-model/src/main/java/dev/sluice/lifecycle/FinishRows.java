package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.ARCHIVE;
import static dev.sluice.lifecycle.LifecycleEffects.CLOSE_ISSUE;
import static dev.sluice.lifecycle.LifecycleEffects.DELETE_BRANCH;
import static dev.sluice.lifecycle.LifecycleEffects.DROP_WORKTREE;
import static dev.sluice.lifecycle.LifecycleEffects.START_FREE_WATCH;
import static dev.sluice.lifecycle.LifecycleEffects.START_WATCH;
import static dev.sluice.lifecycle.LifecycleEffects.addDeployChecked;
import static dev.sluice.lifecycle.LifecycleGuards.ABORTED_JOB;
import static dev.sluice.lifecycle.LifecycleGuards.AGENT_UNAVAILABLE;
import static dev.sluice.lifecycle.LifecycleGuards.CLOSE_CONFIRMED;
import static dev.sluice.lifecycle.LifecycleGuards.IDLE;
import static dev.sluice.lifecycle.LifecycleGuards.PR_MERGED;
import static dev.sluice.lifecycle.LifecycleGuards.REJECTS_AWAITED;
import static dev.sluice.lifecycle.LifecycleGuards.STARTED_JOB;
import static dev.sluice.lifecycle.LifecycleGuards.awaiting;
import static dev.sluice.lifecycle.LifecycleGuards.deployIs;
import static dev.sluice.lifecycle.LifecycleGuards.due;
import static dev.sluice.lifecycle.LifecycleGuards.retriesLeft;
import static dev.sluice.lifecycle.LifecycleGuards.watchesDeploys;
import static dev.sluice.lifecycle.Step.CLOSING;
import static dev.sluice.lifecycle.Step.DONE;
import static dev.sluice.lifecycle.Step.LAUNCHING;
import static dev.sluice.lifecycle.Step.NEEDS_HUMAN;
import static dev.sluice.lifecycle.Step.WATCHING;
import static dev.sluice.lifecycle.Steps.PARKED;
import static dev.sluice.lifecycle.Steps.shownIn;
import static dev.sluice.workflow.internal.CardRules.PRESENT;
import static dev.sluice.workflow.internal.CardRules.SETTLED;
import static dev.sluice.workflow.internal.CardRules.lastIn;
import static dev.sluice.workflow.internal.CardRules.move;
import static dev.sluice.workflow.internal.JobRules.CUT_OFF_AT_BUDGET;
import static dev.sluice.workflow.internal.JobRules.budgetLeft;
import static dev.sluice.workflow.internal.JobRules.holdAgent;
import static dev.sluice.workflow.internal.JobRules.stopJob;
import static dev.sluice.workflow.internal.JobRules.verdict;

import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Policy;
import java.util.Set;

/** From a merge, whoever made it, through the deploy watch to Done. */
final class FinishRows {
    private FinishRows() {}

    // spotless:off
    static void reconcile(Table table) {
        Set<Step> inFlight = shownIn(Column.AI_REVIEWING, Column.NEEDS_HUMAN, Column.UNMAPPED);
        var unchecked = deployIs(Deploy.UNCHECKED);
        var ours = not(lastIn(Column.READY, Column.UNMAPPED));
        table.row("merged, to be watched").from(inFlight).on(Pulse.class)
                .when(PR_MERGED, unchecked, SETTLED, PRESENT, ours, watchesDeploys(table.policy))
                .to(LAUNCHING).update(RunUpdates::merged).update(RunUpdates::watch).emit(stopJob(), DELETE_BRANCH);
        table.row("merged").from(inFlight).on(Pulse.class).when(PR_MERGED, unchecked, SETTLED, PRESENT, ours)
                .to(CLOSING).update(RunUpdates::merged).update(RunUpdates::healthy).emit(stopJob(), DELETE_BRANCH, move(Column.DONE));
        table.cardIs("dragged to Done once verified", PARKED, Column.DONE).when(deployIs(Deploy.HEALTHY))
                .to(CLOSING).update(RunUpdates::retry);
    }

    static void declare(Table table) {
        watch(table, table.policy);
        close(table, table.policy);
    }

    private static void watch(Table table, Policy policy) {
        table.row("launch the watch").from(LAUNCHING, WATCHING).on(Pulse.class).when(IDLE, deployIs(Deploy.WATCHED), due(policy), budgetLeft(policy))
                .stay().emit(START_WATCH);
        table.row("launch the watch with no agent").from(LAUNCHING, WATCHING).on(Pulse.class).when(IDLE, deployIs(Deploy.WATCHED), due(policy))
                .stay().emit(START_FREE_WATCH);
        table.row("watch alive, card in Done").from(LAUNCHING).on(JobStarted.class).when(STARTED_JOB, lastIn(Column.DONE))
                .to(WATCHING);
        table.row("watch alive").from(LAUNCHING).on(JobStarted.class).when(STARTED_JOB)
                .to(WATCHING).emit(move(Column.DEPLOYING));
        table.escalate(table.row("watch refused").from(LAUNCHING, WATCHING).on(JobAborted.class).when(ABORTED_JOB),
                Setbacks.because("The merge is unverified, because the deploy watch couldn't be run."));
        table.jobEnded("watch waits for the agent", WATCHING).when(AGENT_UNAVAILABLE)
                .stay().update(RunUpdates::watchLater).emit(holdAgent());
        table.jobEnded("watch goes on with no agent", WATCHING).when(CUT_OFF_AT_BUDGET)
                .stay().update(RunUpdates::endJob).emit(START_FREE_WATCH);
        table.jobEnded("watch passed", WATCHING).when(verdict(Verdict.HEALTHY))
                .stay().update(RunUpdates::endJob).update(RunUpdates::healthy);
        table.jobEnded("watch didn't pass", WATCHING)
                .stay().update(RunUpdates::unhealthy);
        table.row("deploy healthy").from(WATCHING).on(Pulse.class).when(deployIs(Deploy.HEALTHY), SETTLED)
                .to(CLOSING).emit(move(Column.DONE));
        table.escalate(table.row("deploy failed").from(WATCHING).on(Pulse.class).when(deployIs(Deploy.FAILED), SETTLED),
                (facts, pulse) -> facts.setback().orElseThrow()).emit(addDeployChecked(policy));
        table.row("watch cut short").from(NEEDS_HUMAN).on(Pulse.class).when(deployIs(Deploy.WATCHED))
                .stay().update(RunUpdates::checked).emit(addDeployChecked(policy));
    }

    private static void close(Table table, Policy policy) {
        var awaited = awaiting(Awaiting.CLOSE);
        table.next("close the issue", CLOSING).when(due(policy))
                .stay().emit(CLOSE_ISSUE);
        table.row("done").from(CLOSING).on(CloseAnswered.class).when(awaited, CLOSE_CONFIRMED)
                .to(DONE).emit(Notices.commentDone(policy), Notices.WRITE_NOTE, DROP_WORKTREE, ARCHIVE);
        table.row("close again later").from(CLOSING).on(CloseAnswered.class).when(awaited, retriesLeft(policy))
                .stay().update((facts, answered) -> RunUpdates.tryLater(facts, answered, policy));
        table.escalate(table.row("never closed").from(CLOSING).on(CloseAnswered.class).when(awaited),
                "The pull request is merged, but the board never showed the issue closed and done.");
        table.escalate(table.row("close rejected").from(CLOSING).on(RequestRejected.class).when(REJECTS_AWAITED),
                Setbacks.because("The pull request is merged, but the issue couldn't be closed."));
    }
    // spotless:on
}
