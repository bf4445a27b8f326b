package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;

import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** What a job leaves that can't go on as it is: work that is in no commit, or a commit that may not be pushed. */
final class HoldRows {
    private static final Set<Step> MAY_PUSH = EnumSet.of(DEVELOPING, REWORKING, LEARNING);

    private HoldRows() {}

    // spotless:off
    static void holdCommits(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.jobs.keepWork(plus(AT_WORK, PREVALIDATING));
        // The setback stays, since a rework's task is in it.
        w.pushes.sendBack(MAY_PUSH).stay().update(HoldRows::takeIn);
        // Lessons that are held count as written, so that an approval doesn't pay for them again.
        w.pushes.hold(plus(MAY_PUSH, REVIEWING, REFUTING))
            .update((facts, ended) -> takeIn(facts, ended).toBuilder().learned(facts.learned() || wroteLessons(facts, ended)).build());
        w.pushes.approve(not(PR_CLOSED));
        w.pushes.approved("approved before the PR").when(not(ADOPTED))
            .moveTo(OPENING_PR).update(HoldRows::approved);
        // A commit that was held at the merge gate is pushed already, so pushing it only leads back to the gates.
        w.pushes.approved("approved").when(PR_OPEN)
            .moveTo(PUSHING).update(HoldRows::approved);
    }
    // spotless:on

    /** Unlike a retry, an approval gives no new budget. */
    private static LifecycleFacts approved(LifecycleFacts facts, Event event) {
        return RunUpdates.retry(facts, event).withSpent(facts.spent()).withJobsBeforeBudget(facts.jobsBeforeBudget());
    }

    /** Takes in the job's commit and its words as if it had passed, so that an approval has only to push it. */
    private static LifecycleFacts takeIn(LifecycleFacts facts, JobEnded ended) {
        String head = ended.result().head();
        LifecycleFacts next = PrUpdates.follow(facts, head);
        if (!facts.adopted()) {
            return PushPart.summarize(next, ended);
        }
        if (facts.rework().isPresent()) {
            return next.toBuilder()
                    .reworkSummary(ReviewUpdates.reworkSummary(facts, ended))
                    .build();
        }
        return wroteLessons(facts, ended) ? next.withApproved(Optional.of(head)) : next;
    }

    /** Only the lessons job begins at a commit that passed review. It can change nothing else, so the verdict carries over. */
    private static boolean wroteLessons(LifecycleFacts facts, JobEnded ended) {
        return BEGAN_AT_APPROVED.test(facts, ended);
    }
}
