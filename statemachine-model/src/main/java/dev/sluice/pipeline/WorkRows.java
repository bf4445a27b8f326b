package dev.sluice.pipeline;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.pipeline.PipelineEffects.*;
import static dev.sluice.pipeline.ReworkRules.*;
import static dev.sluice.pipeline.Status.*;
import static dev.sluice.workflow.Column.*;
import static dev.sluice.workflow.kit.CardPart.*;
import static dev.sluice.workflow.kit.EditPart.EDITED;
import static dev.sluice.workflow.kit.JobResults.*;
import static dev.sluice.workflow.kit.PullRequestPart.REWORK_OWED;
import static dev.sluice.workflow.kit.PullRequestPart.UNASKED;
import static dev.sluice.workflow.kit.RowBuilder.IDLE;

import dev.sluice.fsm.Guard;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.QueuePart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** From a slot to the last review. */
final class WorkRows {
    static final Guard<PipelineFacts, Object> HEAD_PASSED =
            Guard.onFacts("head passed review", PipelineFacts::headPassed);

    private static final Set<Status> AT_WORK = EnumSet.of(RUNNING, REVIEWING);

    private static final Guard<PipelineFacts, JobEnded> HEAD_ALREADY_FAILED = Guard.of(
            "head already failed review",
            (facts, ended) -> !facts.verdictOn(ended.result().head()).orElse(true));

    private WorkRows() {}

    // spotless:off
    static void failToTheBacklog(WorkflowBuilder<Status, PipelineFacts> w) {
        // Only a job's own result can leave a commit for a person to approve.
        w.failsTo(FAILED, (facts, cause) -> cause instanceof JobEnded ? facts : facts.withBarred(Optional.empty()), List.of(ALERT_FAILURE));
        w.onEntry(FAILED).emit(move(BACKLOG), CardNotices.ASK, PushPart.dropWorktree());
        w.people.restartOnReply(PipelineUpdates::startAgain);
    }

    static void dispatch(WorkflowBuilder<Status, PipelineFacts> w) {
        var active = lastIn(TODO, IN_PROGRESS, IN_REVIEW, DONE);
        var pending = Set.of(PENDING);
        w.queue.offered("pick up at PR", pending).when(active, entersAt(EntryPoint.PR), HEAD_PASSED)
            .to(REVIEWING).update(PipelineUpdates::claim).emit(OPEN_PR);
        w.queue.offered("no budget to pick up", pending).when(active, not(w.jobs.budgetLeft()))
            .fails(JobPart::budgetSpent);
        w.queue.offered("pick up at review", pending).when(active, not(entersAt(EntryPoint.FULL)))
            .to(REVIEWING).update(PipelineUpdates::claim);
        w.queue.offered("pick up from Done", pending).when(lastIn(DONE))
            .to(RUNNING).update(PipelineUpdates::claim);
        w.queue.offered("pick up", pending).when(active)
            .moveTo(RUNNING).update(PipelineUpdates::claim);
        w.row("cycle", PENDING).on(CycleFound.class).when(active, Guard.of("first member", (facts, cycle) -> cycle.first()))
            .fails(QueuePart::cycle);
        w.row("cycle, already reported", PENDING).on(CycleFound.class).when(active)
            .failsWithoutAlerts(QueuePart::cycle);
        w.queue.reportCanceledBlockers(pending);
    }

    static void startJobs(WorkflowBuilder<Status, PipelineFacts> w) {
        w.jobs.takeResults(PipelineUpdates::takeResult);
        w.jobs.start(w.row("develop", RUNNING).eventless().when(IDLE), Task.of(Stage.DEVELOP), PipelineEffects::develop);
        w.tasks.startReview(w.row("review", REVIEWING).eventless().when(IDLE), Task.of(Stage.REVIEW), PipelineEffects::review);
    }

    static void holdCommits(WorkflowBuilder<Status, PipelineFacts> w) {
        w.jobs.keepWork(AT_WORK);
        // The setback stays, since a rework's task is in it.
        w.pushes.sendBack(AT_WORK).moveTo(RUNNING).update(PipelineUpdates::keepSummary);
        w.pushes.hold(AT_WORK).update(PipelineUpdates::keepSummary);
        w.pushes.approve();
        w.pushes.approved("approved")
            .to(PENDING).update(PipelineUpdates::approved).emit(move(IN_REVIEW));
    }

    static void retryJobs(WorkflowBuilder<Status, PipelineFacts> w) {
        // A person may have finished work reviewed, so its summary is kept.
        w.jobs.ended("over budget", AT_WORK).when(not(w.jobs.budgetLeft()), not(REVIEW_PASSED))
            .fails(JobPart::budgetSpent).update((facts, ended) -> verdict(Verdict.DONE).test(facts, ended) ? PipelineUpdates.keepSummary(facts, ended) : facts);
        w.jobs.retry(AT_WORK, row -> row.to(PENDING).update(PipelineUpdates::sameStageAgain));
        w.jobs.failIfBlocked(Set.of(RUNNING));
        w.row("retry the work", FAILED).on(Command.RETRY).when(JobPart.failedAt(Stage.DEVELOP))
            .moveTo(PENDING).update(PipelineUpdates::retryJob);
        w.row("retry the review", FAILED).on(Command.RETRY).when(JobPart.failedAt(Stage.REVIEW))
            .to(PENDING).update(PipelineUpdates::retryJob).emit(move(IN_REVIEW));
    }

    static void reviewEdits(WorkflowBuilder<Status, PipelineFacts> w) {
        w.edits.take(w.allBut(MERGED), w.allBut(PAUSED, FAILED, MERGED), facts -> facts.toBuilder().reviewCycles(List.of()).build());
        w.edits.noteBriefing(Set.of(REVIEWING));
        w.jobs.ended("reviewed older text", REVIEWING).when(EDITED)
            .to(PENDING).update(PipelineUpdates::reviewAgain);
        w.row("edited before the PR", REVIEWING).eventless().when(EDITED, not(JobPart.JOB_RUNS))
            .to(PENDING).update(PipelineUpdates::reviewAgain);
        w.next("edited while the PR is open", PR_OPEN).when(EDITED)
            .to(PENDING).update(ReworkRules::edited).update(PipelineUpdates::reviewAgain);
    }

    static void reviewInRounds(WorkflowBuilder<Status, PipelineFacts> w) {
        var lastRound = w.jobs.lastRound();
        w.jobs.ended("conflict markers in the last round", RUNNING).when(MARKERS_LEFT, lastRound)
            .fails(PipelineUpdates::whyWasted).update(PipelineUpdates::wasteRound);
        w.jobs.ended("conflict markers", RUNNING).when(MARKERS_LEFT)
            .stay().update(PipelineUpdates::wasteRound);
        w.jobs.ended("left red or conflicting", RUNNING).when(UNASKED, NOTHING_TO_PUSH)
            .moveTo(PR_OPEN).update(ReworkRules::unchanged).emit(REPORT_NO_CHANGE, ALERT_NO_CHANGE, CardNotices.COMMENT_NO_CHANGE);
        w.jobs.ended("nothing to rework", RUNNING).when(REWORK_OWED, NOTHING_TO_PUSH)
            .moveTo(PR_OPEN).update(ReworkRules::unchanged).emit(REPORT_NO_CHANGE);
        w.jobs.ended("no changes in the last round", AT_WORK).when(NO_CHANGES, lastRound)
            .fails(PipelineUpdates::whyWasted).update(PipelineUpdates::wasteRound);
        w.jobs.ended("no changes", AT_WORK).when(NO_CHANGES)
            .moveTo(RUNNING).update(PipelineUpdates::wasteRound);
        w.jobs.ended("findings left in the last round", RUNNING).when(HEAD_ALREADY_FAILED, lastRound)
            .to(REVIEWING).update(PipelineUpdates::wasteRound).emit(rereadCard());
        w.jobs.ended("findings left", RUNNING).when(HEAD_ALREADY_FAILED)
            .stay().update(PipelineUpdates::wasteRound);
        w.jobs.ended("developed", RUNNING).when(verdict(Verdict.DONE))
            .moveTo(REVIEWING).update(PipelineUpdates::developed);
        w.tasks.reviewThroughLenses(Set.of(REVIEWING));
        w.jobs.ended("review passed", REVIEWING).when(REVIEW_PASSED)
            .stay().update(PipelineUpdates::reviewed).emit(rereadCard());
        w.jobs.ended("last review failed", REVIEWING).when(REVIEW_FAILED, lastRound)
            .stay().update(PipelineUpdates::reviewed).emit(rereadCard());
        w.jobs.ended("review failed", REVIEWING).when(REVIEW_FAILED)
            .moveTo(RUNNING).update(PipelineUpdates::reviewed);
    }
    // spotless:on

    private static Guard<PipelineFacts, Object> entersAt(EntryPoint entry) {
        return Guard.onFacts(
                "enters at " + entry.name().toLowerCase(Locale.ROOT), facts -> facts.entryPoint() == entry);
    }
}
