package dev.sluice.pipeline;

import static dev.sluice.pipeline.PipelineEffects.*;
import static dev.sluice.pipeline.ReworkRules.*;
import static dev.sluice.pipeline.Status.*;
import static dev.sluice.pipeline.WorkRows.HEAD_PASSED;
import static dev.sluice.workflow.Column.*;
import static dev.sluice.workflow.kit.BasePart.BASE_MERGE;
import static dev.sluice.workflow.kit.CardPart.*;
import static dev.sluice.workflow.kit.PullRequestPart.*;
import static dev.sluice.workflow.kit.PushPart.linkPr;
import static dev.sluice.workflow.kit.RowBuilder.IDLE;

import dev.sluice.fsm.Guard;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.kit.BasePart;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.RedCiPart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Set;

/** From the last review to the merge. */
final class PullRequestRows {
    private static final Set<Status> OPEN = Set.of(PR_OPEN);

    private static final Guard<PipelineFacts, Object> HEAD_UNPROPOSED = Guard.onFacts(
            "no PR shows the head",
            facts -> !facts.pullRequest().map(PullRequest::head).equals(facts.head()));

    private PullRequestRows() {}

    // spotless:off
    static void open(WorkflowBuilder<Status, PipelineFacts> w) {
        w.pushes.push(Set.of(REVIEWING), OPEN_PR, PushPart::follow)
            .fails(PushPart::refused);
        w.pushes.opened("reworked", REVIEWING).when(REWORK_OWED, HEAD_PASSED)
            .moveTo(PR_OPEN).update(PipelineUpdates::prOpened).emit(linkPr(), REPORT_REWORK);
        w.pushes.opened("rework flagged", REVIEWING).when(REWORK_OWED)
            .moveTo(PR_OPEN).update(PipelineUpdates::prOpened).emit(linkPr(), REPORT_REWORK, ALERT_FLAGGED, CardNotices.COMMENT_FLAGGED);
        w.pushes.opened("ready to merge", REVIEWING).when(HEAD_PASSED)
            .moveTo(PR_OPEN).update(PipelineUpdates::prOpened).emit(linkPr());
        w.pushes.opened("flagged", REVIEWING)
            .moveTo(PR_OPEN).update(PipelineUpdates::prOpened).emit(linkPr(), ALERT_FLAGGED, CardNotices.COMMENT_FLAGGED);
        w.row("PR opened too late", w.allBut(MERGED)).on(PrOpened.class)
            .stay().update(ReworkRules::notePr);
        w.row("retry the push", FAILED).on(Command.RETRY).when(HEAD_PASSED, HEAD_UNPROPOSED)
            .to(PENDING).update(PipelineUpdates::retryPush).emit(move(IN_REVIEW));
    }

    static void watch(WorkflowBuilder<Status, PipelineFacts> w) {
        w.pullRequests.seen("merged", w.allBut(MERGED)).when(FOUND_MERGED)
            .moveTo(MERGED).update(PullRequestPart::merged).update(PipelineUpdates::forgetReworks).emit(retireBranch());
        w.pullRequests.seen("PR closed", OPEN).when(FOUND_CLOSED)
            .moveTo(PAUSED).update(ReworkRules::prClosed);
        w.pullRequests.seen("PR closed during rework", Set.of(PENDING, RUNNING, REVIEWING)).when(FOUND_CLOSED, REWORK_OWED)
            .moveTo(PAUSED).update(ReworkRules::prClosed);
        w.pullRequests.failIfStranded(PR_OPEN);
        w.pullRequests.reread("reverse-sync from Done", OPEN).when(lastIn(DONE), SETTLED)
            .stay().update(ReworkRules::seePr).emit(move(IN_REVIEW), CardNotices.STILL_OPEN);
        w.pullRequests.reread("PR read back", OPEN)
            .stay().update(ReworkRules::seePr);
    }

    static void rework(WorkflowBuilder<Status, PipelineFacts> w) {
        w.pullRequests.seen("changes requested", OPEN).when(IDLE, NEW_CHANGE_REQUEST)
            .to(PENDING).update(ReworkRules::changesRequested);
        w.row("revise", PR_OPEN).on(Command.REVISE)
            .to(PENDING).update(ReworkRules::revise);
        w.pullRequests.seen("pushed after review", OPEN).when(IDLE, NEW_PUSH)
            .stay().update(ReworkRules::seePr).emit(REPORT_PUSH);
        w.pullRequests.seen("merge the base", OPEN).when(IDLE, NEEDS_BASE)
            .stay().update(ReworkRules::seePr).update(ReworkRules::noteBaseMerge).emit(BasePart.mergeBase());
        w.pullRequests.seen("PR changed", w.allBut(MERGED)).when(PR_CHANGED)
            .stay().update(ReworkRules::seePr);
    }

    /** Each row that stays reads the pull request back, since a move to Done may have been noted meanwhile. */
    static void mergeTheBase(WorkflowBuilder<Status, PipelineFacts> w) {
        w.row("base merged", PR_OPEN).onReply(BASE_MERGE, BaseMerged.class)
            .stay().update(ReworkRules::baseMerged).update(RedCiPart::baseMerged).emit(rereadPr());
        w.row("conflicts", PR_OPEN).onReply(BASE_MERGE, BaseConflicts.class).when(HEAD_PASSED, REWORKS_LEFT)
            .to(PENDING).update(ReworkRules::conflicts);
        w.row("conflicts at the cap", PR_OPEN).onReply(BASE_MERGE, BaseConflicts.class).when(HEAD_PASSED, CAP_NOT_REPORTED)
            .stay().emit(ALERT_CAP, CardNotices.COMMENT_CAP, rereadPr());
        w.row("conflicts, already reported", PR_OPEN).onReply(BASE_MERGE, BaseConflicts.class)
            .stay().emit(rereadPr());
        w.row("pushed before the base merge", PR_OPEN).onReply(BASE_MERGE, BranchMoved.class)
            .stay().emit(rereadPr());
        w.row("base merge rejected", PR_OPEN).onReply(BASE_MERGE, PrRejected.class)
            .stay().emit(ALERT_BASE, CardNotices.COMMENT_BASE, rereadPr());
    }
    // spotless:on

    static boolean canRetry(PipelineFacts facts) {
        return facts.jobFailed() || (facts.headPassed() && HEAD_UNPROPOSED.test(facts, facts));
    }
}
