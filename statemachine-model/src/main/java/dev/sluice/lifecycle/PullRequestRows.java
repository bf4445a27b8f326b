package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.CardPart.*;
import static dev.sluice.workflow.kit.PullRequestPart.*;
import static dev.sluice.workflow.kit.RowBuilder.IDLE;

import dev.sluice.fsm.Guard;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Set;

/** Pushing, reading the pull request, and what people do to it while it is open. */
final class PullRequestRows {
    /** A merge can't be undone, so a read that shows otherwise is old. */
    private static final Guard<LifecycleFacts, PrSeen> NOT_KNOWN_MERGED = Guard.of(
            "read isn't from before the merge",
            (facts, seen) -> facts.pr().state() != PullRequest.State.MERGED || FOUND_MERGED.test(facts, seen));

    private static final Guard<LifecycleFacts, Object> SOMEONE_PUSHED = Guard.onFacts(
            "someone else pushed",
            facts -> !PushPart.isHead(facts, facts.pr().head())
                    && !facts.formerHeads().contains(facts.pr().head()));

    private static final Guard<LifecycleFacts, Object> WORK_REQUESTED = Guard.onFacts(
            "a person asks for changes",
            facts -> !facts.revisions().isEmpty()
                    || !ReviewUpdates.unanswered(facts).isEmpty());

    private PullRequestRows() {}

    // spotless:off
    static void push(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.next("reread the card before the PR", OPENING_PR)
            .stay().emit(rereadCard());
        w.next("reread the card before the push", PUSHING).when(PR_OPEN)
            .stay().emit(rereadCard());
        w.pushes.push(Set.of(OPENING_PR, PUSHING), OPEN_PR, PrUpdates::follow)
            .fails(PushPart::refused).update((facts, rejected) -> facts.withPushRefused(true));
        w.pushes.opened("PR opened", OPENING_PR)
            .moveTo(CHECKING).update(PrUpdates::opened).emit(PushPart.linkPr(), rereadPr());
        w.pushes.opened("rework pushed", PUSHING).when(REWORK_OWED)
            .to(CHECKING).update(PrUpdates::pushed).emit(Notices.COMMENT_REWORK, READ_REWORKED_PR);
        w.pushes.opened("pushed", PUSHING)
            .to(CHECKING).update(PrUpdates::pushed).emit(rereadPr());
        w.row("PR opened too late", PARKED).on(PrOpened.class).when(PushPart.forHead(PrOpened::commit), not(ADOPTED))
            .stay().update(PrUpdates::pushed);
    }

    /** A wait for the forge ends only on a read, since the checks may have passed while the runner was down. */
    static void watch(WorkflowBuilder<Step, LifecycleFacts> w) {
        Policy policy = w.policy;
        w.pullRequests.reread("PR read", plus(AWAITING_CI, MERGING))
            .stay().update(MergeQueueRows::noteLateEntry).update((facts, seen) -> PrUpdates.see(facts, seen.pullRequest(), policy));
        w.pullRequests.seen("PR changed", w.allBut()).when(PR_CHANGED, NOT_KNOWN_MERGED)
            .stay().update(MergeQueueRows::noteLateEntry).update((facts, seen) -> PrUpdates.see(facts, seen.pullRequest(), policy));
        w.pullRequests.seen("stop expecting a check", AWAITING_CI).when(IDLE, SHOWS_HEAD, TrainRules.namesRequiredChecks(policy), TrainRules.ABSENT_FOR_GOOD)
            .stay().update(TrainRules::expectNoMore);
        w.pullRequests.seen("checks timed out", Set.of(CHECKING)).when(IDLE, SETTLED, overdue(policy))
            .fails((facts, seen) -> Gate.timedOut(Gate.CI, facts, policy));
        w.pullRequests.seen("held: a gate stayed shut", IN_LINE).when(IDLE, SETTLED, overdue(policy))
            .fails((facts, seen) -> Gate.timedOut(Gate.ALL, facts, policy));
        w.cards.draggedTo("PR closed", shownIn(Column.AI_REVIEWING), Column.AI_REVIEWING).when(PR_CLOSED)
            .fails(Gate.OPEN.hold(policy));
        w.next("changes requested", plus(UNDER_REVIEW, MERGE_READY, UPDATING, GATING, ENQUEUED)).when(WORK_REQUESTED)
            .to(REWORKING).update(ReviewUpdates::takeRequests).emit(removeMergeReady(policy));
        w.next("someone pushed", UNDER_REVIEW).when(SOMEONE_PUSHED, NO_PUSH_HELD)
            .to(PUSHING).update((facts, tick) -> PrUpdates.follow(facts, facts.pr().head()));
        w.next("held: " + Gate.HEAD.label(), IN_LINE).when(Gate.HEAD.shut(policy))
            .fails(Gate.HEAD.hold(policy)).emit(removeMergeReady(policy), Notices.COMMENT_LATE_PUSH);
    }
    // spotless:on
}
