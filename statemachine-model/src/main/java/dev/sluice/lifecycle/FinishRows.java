package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.CardPart.*;
import static dev.sluice.workflow.kit.JobResults.*;
import static dev.sluice.workflow.kit.RowBuilder.*;

import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Request;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.CloseReply;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.kit.QueuePart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** From a merge, whoever made it, through the deploy watch to Done. */
final class FinishRows {
    private static final Duration AGENT_PROBE = Duration.ofMinutes(5);
    private static final Group<Step> WATCH = Group.of("watch", LAUNCHING, WATCHING);

    private static final Request<Object, CloseReply, Effect> CLOSE = Request.<Object, Effect>of(
                    "close", (facts, asking) -> new CloseIssue())
            .answeredByAny(CloseReply.class);

    private FinishRows() {}

    // spotless:off
    static void noticeMerges(WorkflowBuilder<Step, LifecycleFacts> w) {
        Set<Step> inFlight = shownIn(Column.AI_REVIEWING, Column.NEEDS_HUMAN, Column.UNMAPPED);
        var ours = not(lastIn(Column.READY, Column.UNMAPPED));
        w.row("merged, to be watched", inFlight).eventless()
            .when(PR_MERGED, DEPLOY_UNCHECKED, SETTLED, PRESENT, ours, Guard.onFacts("deploys are watched", facts -> w.policy.watchDeploys()))
            .to(LAUNCHING).update(RunUpdates::merged).update(RunUpdates::watch).emit(DELETE_BRANCH);
        w.row("merged", inFlight).eventless().when(PR_MERGED, DEPLOY_UNCHECKED, SETTLED, PRESENT, ours)
            .moveTo(CLOSING).update(RunUpdates::merged).update(RunUpdates::healthy).emit(DELETE_BRANCH);
        w.cards.draggedTo("dragged to Done once verified", PARKED, Column.DONE).when(DEPLOY_HEALTHY)
            .to(CLOSING).update(RunUpdates::retry);
    }

    /** A deploy that has gone out is verified whatever has been spent, but then by the verify command alone. */
    static void watchTheDeploy(WorkflowBuilder<Step, LifecycleFacts> w) {
        var withNoAgent = w.jobs.startFree(Task.of(Stage.WATCH), LifecycleEffects::watch);
        w.jobs.lastsThrough(WATCH);
        w.jobs.start(w.row("launch the watch", WATCH.states()).eventless().when(IDLE, DEPLOY_WATCHED, w.queue.rested()), Task.of(Stage.WATCH), LifecycleEffects::watch);
        w.row("launch the watch with no agent", WATCH.states()).eventless().when(IDLE, DEPLOY_WATCHED, w.queue.rested())
            .stay().emit(withNoAgent);
        w.jobs.unaffordable("no budget to launch the watch", WATCH.states())
            .stay().emit(withNoAgent);
        w.jobs.launched("watch alive, card in Done", LAUNCHING).when(lastIn(Column.DONE))
            .to(WATCHING);
        w.jobs.launched("watch alive", LAUNCHING)
            .moveTo(WATCHING);
        w.jobs.aborted("watch refused", WATCH.states())
            .fails(because("The merge is unverified, because the deploy watch couldn't be run."));
        w.jobs.ended("watch waits for the agent", WATCHING).when(AGENT_UNAVAILABLE)
            .stay().start(QueuePart.REST, (facts, ended) -> watchAgainAt(ended)).emit(holdAgent());
        w.jobs.ended("watch goes on with no agent", WATCHING).when(CUT_OFF_AT_BUDGET)
            .stay().emit(withNoAgent);
        w.jobs.ended("watch passed", WATCHING).when(verdict(Verdict.HEALTHY))
            .stay().update(RunUpdates::healthy);
        w.jobs.ended("watch didn't pass", WATCH.states())
            .to(WATCHING).update(RunUpdates::unhealthy).update((facts, ended) -> facts.withSetback(Optional.of(Setbacks.unverified(ended))));
        w.row("deploy healthy", WATCHING).eventless().when(DEPLOY_HEALTHY, SETTLED)
            .moveTo(CLOSING);
        w.row("deploy failed", WATCHING).eventless().when(DEPLOY_FAILED, SETTLED)
            .fails((facts, tick) -> facts.setback().orElseThrow()).emit(addDeployChecked(w.policy));
        w.row("watch cut short", NEEDS_HUMAN).eventless().when(DEPLOY_WATCHED)
            .stay().update(RunUpdates::unhealthy).emit(addDeployChecked(w.policy));
    }

    static void close(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.next("close the issue", CLOSING).when(w.queue.rested())
            .stay().ask(CLOSE);
        w.row("done", CLOSING).onReply(CLOSE, CloseAnswered.class).when(Guard.of("read back as closed and done", (facts, answer) -> answer.confirmed()))
            .to(DONE).emit(Notices.commentDone(w.policy), Notices.WRITE_NOTE, DROP_WORKTREE, ARCHIVE);
        RunUpdates.tryLater(w.row("close again later", CLOSING).onReply(CLOSE, CloseAnswered.class).when(w.jobs.retriesLeft()).stay(), w.policy);
        w.row("never closed", CLOSING).onReply(CLOSE, CloseAnswered.class)
            .fails("The pull request is merged, but the board never showed the issue closed and done.");
        w.row("close rejected", CLOSING).onReply(CLOSE, RequestRejected.class).when(rejects(RequestRejected.Awaited.CLOSE))
            .fails(because("The pull request is merged, but the issue couldn't be closed."));
    }
    // spotless:on

    private static Instant watchAgainAt(JobEnded ended) {
        return quotaResetsAt(ended)
                .map(reset -> Collections.min(List.of(reset, ended.at().plus(QueuePart.LONGEST_REST))))
                .orElse(ended.at().plus(AGENT_PROBE));
    }
}
