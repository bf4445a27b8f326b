package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.PullRequestPart.REWORK_OWED;
import static dev.sluice.workflow.kit.PullRequestPart.rereadPr;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.List;

/** Escalations, and operators' commands. */
final class OperatorRows {
    private OperatorRows() {}

    // spotless:off
    static void escalate(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.failsTo(NEEDS_HUMAN, PrUpdates::stopClock, List.of());
        w.people.askOnFailure(DROP_WORKTREE, RunUpdates::requeue, OperatorRows::canRetry);
    }

    static void obey(WorkflowBuilder<Step, LifecycleFacts> w) {
        retry(w, "retry the first push").when(PushPart.PUSH_REFUSED, not(ADOPTED))
            .moveTo(OPENING_PR).update(RunUpdates::retry);
        retry(w, "retry the push").when(PR_OPEN, NO_PUSH_HELD, UNPUSHED)
            .moveTo(PUSHING).update(RunUpdates::retry);
        retry(w, "retry the gates").when(PR_OPEN, NO_PUSH_HELD, APPROVED, LEARNED)
            .moveTo(MERGE_READY).update(RunUpdates::retry).emit(addMergeReady(w.policy), rereadPr());
        retry(w, "retry the checks").when(PR_OPEN, NO_PUSH_HELD, not(REWORK_OWED))
            .moveTo(CHECKING).update(RunUpdates::retry).emit(rereadPr());
        retry(w, "retry the watch").when(DEPLOY_FAILED)
            .to(LAUNCHING).update(RunUpdates::retry).update(RunUpdates::watch).emit(removeDeployChecked(w.policy));
        retry(w, "retry closing").when(DEPLOY_HEALTHY)
            .moveTo(CLOSING).update(RunUpdates::retry);
        w.row("revise", minus(shownIn(Column.AI_REVIEWING), MERGING)).on(Command.REVISE)
            .stay().update(ReviewUpdates::noteRevision);
        w.row("revise a held PR", NEEDS_HUMAN).on(Command.REVISE).when(PR_OPEN)
            .moveTo(REWORKING).update(RunUpdates::retry).update(ReviewUpdates::noteRevision).update(ReviewUpdates::takeRequests).emit(removeMergeReady(w.policy));
        w.people.stop(plus(BEFORE_MERGE, LAUNCHING, WATCHING));
    }
    // spotless:on

    private static RowBuilder<Step, LifecycleFacts, Commanded> retry(
            WorkflowBuilder<Step, LifecycleFacts> w, String row) {
        return w.row(row, NEEDS_HUMAN).on(Command.RETRY);
    }

    private static boolean canRetry(LifecycleFacts facts) {
        return facts.deploy() != LifecycleFacts.Deploy.UNCHECKED
                || facts.pushRefused()
                || (facts.prIs(PullRequest.State.OPEN) && facts.rework().isEmpty() && NO_PUSH_HELD.test(facts, facts));
    }
}
