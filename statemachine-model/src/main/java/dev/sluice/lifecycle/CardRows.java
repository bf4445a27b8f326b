package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.*;
import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.lifecycle.Steps.*;
import static dev.sluice.workflow.kit.CardPart.*;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.PastWorkFound;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Optional;
import java.util.Set;

/** How a person's moves of the card are honoured. */
final class CardRows {
    private static final Guard<LifecycleFacts, CardSeen> PR_JUST_OPENED = Guard.of(
            "PR just opened",
            (facts, seen) -> facts.automationUntil()
                    .filter(until ->
                            seen.at().isBefore(until) || seen.changedAt().isBefore(until))
                    .isPresent());

    private static final Guard<LifecycleFacts, Object> WORKED_ON =
            Guard.onFacts("Sluice has worked on it", facts -> facts.job() > 0 || facts.pastWork());

    /** A board's automation may move the card to Done before the merge is read back. */
    private static final Guard<LifecycleFacts, Object> MERGE_IN_DOUBT = Guard.onFacts(
            "merge may have happened",
            facts -> facts.waits().has(MERGE) || facts.waits().has(PullRequestPart.PR_READ));

    private CardRows() {}

    // spotless:off
    static void read(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.cards.doubtReads();
        w.row("undo the board's automation", UNDER_REVIEW).on(CardSeen.class).when(FRESH, in(Column.IN_PROGRESS), PR_JUST_OPENED)
            .stay().update((facts, seen) -> see(facts, seen).toBuilder().automationUntil(Optional.empty()).build()).emit(move(Column.AI_REVIEWING));
        w.cards.recordReads();
        w.cards.recordMoves(plus(PARKED, DONE));
        w.cards.recordMovesMeanwhile(Set.of(OPENING_PR, PUSHING, GATING));
        w.cards.recordGone(Set.of(DONE, ABANDONED));
        abandon(w.cards.gone("card gone", w.allBut(DONE, ABANDONED)));
    }

    static void honourDrags(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.queue.requeueByDrag(w.allBut(READY, PREVALIDATING, PREFLIGHT), RunUpdates::requeue);
        w.cards.draggedTo("dragged to Needs Human", w.allBut(NEEDS_HUMAN, LAUNCHING), Column.NEEDS_HUMAN)
            .fails("A person moved the card here.");
        abandon(w.cards.draggedTo("dragged to Done", plus(BEFORE_MERGE, NEEDS_HUMAN), Column.DONE).when(not(MERGE_IN_DOUBT)));
        abandon(w.cards.draggedTo("dragged off, and the deploy failed", Set.of(WATCHING), Column.UNMAPPED).when(DEPLOY_FAILED))
            .emit(addDeployChecked(w.policy), Notices.ALERT_DEPLOY);
        abandon(w.cards.draggedTo("dragged off the lifecycle", plus(BEFORE_MERGE, NEEDS_HUMAN), Column.UNMAPPED));
        abandon(w.cards.draggedTo("dragged off after the merge", Set.of(LAUNCHING, WATCHING, CLOSING), Column.UNMAPPED).when(not(JobPart.JOB_RUNS)));
        w.cards.draggedTo("dragged back to the gates", PARKED, Column.AI_REVIEWING).when(PR_OPEN, APPROVED, LEARNED, not(UNPUSHED))
            .to(MERGE_READY).update(RunUpdates::retry).emit(addMergeReady(w.policy), PullRequestPart.rereadPr());
    }

    /** A card in a working column that isn't its step's. */
    static void escalateStrays(WorkflowBuilder<Step, LifecycleFacts> w) {
        Column planning = Column.PLANNING;
        Column inProgress = Column.IN_PROGRESS;
        Column reviewing = Column.AI_REVIEWING;
        Column deploying = Column.DEPLOYING;
        Set<Step> ownerless = shownIn(Column.READY, Column.DONE, Column.NEEDS_HUMAN, Column.UNMAPPED);
        w.row("past work found", ownerless).on(PastWorkFound.class).when(not(WORKED_ON))
            .stay().update((facts, found) -> facts.toBuilder().pastWork(true).build());
        w.cards.draggedTo("no owner", ownerless, planning, inProgress, reviewing, deploying).when(WORKED_ON)
            .fails(Setbacks::noOwner);
        w.cards.draggedTo("dragged away before any work", Set.of(READY, NEEDS_HUMAN), planning, inProgress, reviewing, deploying)
            .to(ABANDONED).update(RunUpdates::abandon);
        w.cards.draggedTo("left Planning", shownIn(planning), inProgress, reviewing, deploying)
            .fails(Setbacks::strayed);
        w.cards.draggedTo("left In progress", shownIn(inProgress), planning, reviewing, deploying)
            .fails(Setbacks::strayed);
        w.cards.draggedTo("left AI reviewing", plus(UNDER_REVIEW, REWORKING, PUSHING), planning, inProgress, deploying)
            .fails(Setbacks::strayed);
        w.cards.draggedTo("held: " + Gate.CARD.label(), plus(IN_LINE, GATING, ENQUEUED), planning, inProgress, deploying)
            .fails(Gate.CARD.hold(w.policy));
        w.cards.draggedTo("left Building & Deploying", Set.of(WATCHING), planning, inProgress, reviewing)
            .fails(Setbacks::strayed);
    }
    // spotless:on

    private static <T> MachineBuilder<Step, LifecycleFacts, Event, Effect>.Then<T> abandon(
            RowBuilder<Step, LifecycleFacts, T> row) {
        return row.to(ABANDONED).update(RunUpdates::abandon).emit(DROP_WORKTREE);
    }
}
