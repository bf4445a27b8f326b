package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.AWAITING_CI;
import static dev.sluice.workflow.kit.PullRequestPart.REWORKS_LEFT;

import dev.sluice.fsm.Guard;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.RedCiPart;
import dev.sluice.workflow.kit.WorkflowBuilder;

/** Merging the base into the branch, and waiting for CI before the review. */
final class CheckRows {
    private static final Guard<LifecycleFacts, Object> CONFLICTING =
            Guard.onFacts("PR conflicts", facts -> facts.pr().mergeability() == Mergeability.CONFLICTING);

    private CheckRows() {}

    // spotless:off
    static void mergeTheBase(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.base.merge(AWAITING_CI, CONFLICTING, PrUpdates::baseMerged);
        w.base.conflicts("resolve conflicts", AWAITING_CI).when(REWORKS_LEFT, NEW_TO_AGENT)
            .to(REWORKING).update(ReviewUpdates::resolveConflicts).emit(removeMergeReady(w.policy));
        w.base.conflicts("conflicts too often", AWAITING_CI)
            .fails(Setbacks::conflicts);
    }

    static void awaitCi(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        w.next("label merge-ready", CHECKING, LEARNING).when(APPROVED, LEARNED)
            .to(MERGE_READY).update(PrUpdates::labelled).emit(addMergeReady(policy), PullRequestPart.rereadPr());
        w.next("already reviewed", CHECKING).when(APPROVED)
            .to(LEARNING);
        w.next("required check skipped", CHECKING).when(Gate.REQUIRED_CHECKS.shut(policy))
            .fails(Gate.REQUIRED_CHECKS.hold(policy));
        w.next("green CI", CHECKING).when(Gate.CHECKS.open(policy), Gate.REQUIRED_CHECKS.open(policy))
            .to(REVIEWING).update(ReviewUpdates::beginReview);
        w.next("wait for CI", CHECKING).when(not(CLOCK_RUNS), not(RedCiPart.BASE_AT_FAULT))
            .stay().update(PrUpdates::startClock);
    }
    // spotless:on
}
