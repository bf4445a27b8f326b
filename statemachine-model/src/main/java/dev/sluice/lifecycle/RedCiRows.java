package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.AWAITING_CI;
import static dev.sluice.workflow.kit.PullRequestPart.*;
import static dev.sluice.workflow.kit.RedCiPart.*;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Tick;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.RedCiPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** From a failing check to its rework, if the failure is the change's own. */
final class RedCiRows {
    private static final Set<Step> JUDGING = EnumSet.of(CHECKING, MERGE_READY);

    private static final Guard<LifecycleFacts, Object> RED_IN_QUEUE = Guard.onFacts(
            "it failed in the merge queue", facts -> !facts.queueFailures().isEmpty());

    private static final Guard<LifecycleFacts, Object> OCCUPIED = Guard.onFacts(
            "holds a slot or is timed",
            facts -> facts.holdsSlot() || facts.waitingSince().isPresent());

    private RedCiRows() {}

    // spotless:off
    static void triage(WorkflowBuilder<Step, LifecycleFacts> w) {
        Function<String, RowBuilder<Step, LifecycleFacts, Tick>> whileRed = row -> w.next(row, AWAITING_CI).when(RED, SHOWS_HEAD);
        w.redCi.mergeTheBase(whileRed);
        whileRed.apply("try the merge queue again").when(not(RAN_AGAIN), RED_IN_QUEUE)
            .stay().update(RedCiPart::noteRerun).update((facts, tick) -> facts.toBuilder().queueFailures(List.of()).build());
        w.redCi.runAgain(whileRed).update(PrUpdates::stopClock);
        w.next("leave the line", UPDATING).when(RED)
            .to(MERGE_READY).update(TrainRules::leaveLine);
        w.redCi.askTheBase(row -> w.next(row, JUDGING).when(RED, SHOWS_HEAD)).update(PrUpdates::stopClock);
        w.next("red CI", JUDGING).when(CHANGE_AT_FAULT, PullRequestPart.REWORKS_LEFT, LifecycleGuards.NEW_TO_AGENT)
            .to(REWORKING).update(ReviewUpdates::fixChecks).emit(LifecycleEffects.removeMergeReady(w.policy));
        w.next("red CI too often", JUDGING).when(CHANGE_AT_FAULT)
            .fails(Setbacks::stillRed);
        w.redCi.judgeByTheBase(JUDGING);
        // The ticket that mends the base may need the slot, and the wait has no limit.
        w.next("wait for the base", JUDGING).when(BASE_AT_FAULT, OCCUPIED)
            .stay().update((facts, tick) -> PrUpdates.stopClock(facts, tick).withHoldsSlot(false));
        w.row("retry on a red base", JUDGING).on(Command.RETRY).when(BASE_AT_FAULT)
            .stay().update(RedCiPart::startOver);
    }
    // spotless:on
}
