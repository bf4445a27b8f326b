package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Step.DEVELOPING;
import static dev.sluice.lifecycle.Step.LEARNING;
import static dev.sluice.lifecycle.Step.PLANNING;
import static dev.sluice.lifecycle.Step.READY;
import static dev.sluice.lifecycle.Step.REFUTING;
import static dev.sluice.lifecycle.Step.REVIEWING;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.PullRequestPart.REWORK_OWED;
import static dev.sluice.workflow.kit.PullRequestPart.rereadPr;

import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.kit.JobPart;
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
        retry(w, "retry the start").when(JobPart.failedAt(Stage.PREVALIDATE))
            .moveTo(READY).update((facts, order) -> RunUpdates.requeue(facts));
        retryJob(retry(w, "retry the plan"), Stage.PLAN, PLANNING);
        retryJob(retry(w, "retry the rework").when(REWORK_OWED), Stage.DEVELOP, REWORKING);
        retryJob(retry(w, "retry the work"), Stage.DEVELOP, DEVELOPING);
        retryJob(retry(w, "retry the review"), Stage.REVIEW, REVIEWING);
        retryJob(retry(w, "retry the refuter"), Stage.REFUTE, REFUTING);
        retryJob(retry(w, "retry the lessons"), Stage.LESSONS, LEARNING);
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

    /** The ticket goes back to where its job failed, and waits there for a slot as it would after a rest. */
    private static void retryJob(RowBuilder<Step, LifecycleFacts, Commanded> row, Stage stage, Step step) {
        row.when(JobPart.failedAt(stage)).moveTo(step).update(JobPart::runAgain);
    }

    private static boolean canRetry(LifecycleFacts facts) {
        return facts.jobFailed()
                || facts.deploy() != LifecycleFacts.Deploy.UNCHECKED
                || facts.pushRefused()
                || (facts.prIs(PullRequest.State.OPEN) && facts.rework().isEmpty() && NO_PUSH_HELD.test(facts, facts));
    }
}
