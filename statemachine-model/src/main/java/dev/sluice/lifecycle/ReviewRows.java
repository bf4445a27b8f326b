package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleGuards.BEGAN_AT_APPROVED;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.workflow.kit.JobResults.*;
import static dev.sluice.workflow.kit.QueuePart.HOLDS_SLOT;

import dev.sluice.fsm.Guard;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.List;

/** One review for each lens, one refuter for each finding, and then the lessons. */
final class ReviewRows {
    private static final Guard<LifecycleFacts, Object> FINDINGS_IN_DOUBT =
            Guard.onFacts("a finding is in doubt", facts -> !facts.doubted().isEmpty());

    private static final Guard<LifecycleFacts, Object> BLOCKING_FINDINGS =
            Guard.onFacts("a finding blocks", facts -> !facts.blockingFindings().isEmpty());

    private static final Guard<LifecycleFacts, Object> FOLLOW_UP_DUE =
            Guard.onFacts("findings to file", facts -> !facts.confirmed().isEmpty() && !facts.followUpFiled());

    private ReviewRows() {}

    // spotless:off
    static void review(WorkflowBuilder<Step, LifecycleFacts> w) {
        List<String> ownLenses = w.policy.lenses();
        w.next("all lenses done", REVIEWING).when(Guard.onFacts("no lens is left", facts -> facts.lensesDone() >= facts.lane().lenses().size() + ownLenses.size()))
            .to(REFUTING);
        w.jobs.start(w.next("review", REVIEWING).when(HOLDS_SLOT), Task.of(Stage.REVIEW), (facts, order) -> LifecycleEffects.review(facts, order, ownLenses));
        w.jobs.start(w.next("refute", REFUTING).when(FINDINGS_IN_DOUBT, HOLDS_SLOT), Task.of(Stage.REFUTE), LifecycleEffects::refute);
        w.jobs.ended("reviewed another commit", REVIEWING, REFUTING).when(not(SAW_HEAD))
            .to(PUSHING).update((facts, ended) -> PrUpdates.follow(facts, ended.result().head()));
        w.jobs.ended("reviewed", REVIEWING)
            .stay().update(ReviewUpdates::reviewed);
        w.jobs.ended("finding refuted", REFUTING).when(verdict(Verdict.REFUTED))
            .stay().update(ReviewUpdates::refuted);
        w.jobs.ended("finding confirmed", REFUTING)
            .stay().update(ReviewUpdates::confirmed);
    }

    static void conclude(WorkflowBuilder<Step, LifecycleFacts> w) {
        var settled = not(FINDINGS_IN_DOUBT);
        var comment = Notices.commentReview(w.policy);
        w.next("no convergence", REFUTING).when(settled, BLOCKING_FINDINGS, w.jobs.lastRound())
            .fails(Setbacks::noConvergence).update(ReviewUpdates::failRound).emit(comment);
        w.next("blocking findings", REFUTING).when(settled, BLOCKING_FINDINGS)
            .to(REWORKING).update(ReviewUpdates::failRound).emit(comment);
        w.next("review passed, with a follow-up", REFUTING).when(settled, FOLLOW_UP_DUE)
            .to(LEARNING).update(ReviewUpdates::approve).emit(comment, Notices.FILE_FOLLOW_UP);
        w.next("review passed", REFUTING).when(settled)
            .to(LEARNING).update(ReviewUpdates::approve).emit(comment);
    }

    static void learn(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.jobs.start(w.next("write lessons", LEARNING).when(HOLDS_SLOT), Task.of(Stage.LESSONS), LifecycleEffects::lessons);
        w.jobs.ended("lessons on another commit", LEARNING).when(not(BEGAN_AT_APPROVED))
            .to(PUSHING).update(ReviewUpdates::learnedElsewhere);
        w.jobs.ended("no lessons", LEARNING).when(SAW_HEAD, PushPart.NOT_SENT_BACK)
            .stay().update(ReviewUpdates::learned);
        w.jobs.ended("lessons written", LEARNING)
            .to(PUSHING).update(ReviewUpdates::learned);
    }
    // spotless:on
}
