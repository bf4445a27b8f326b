package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.DROP_WORKTREE;
import static dev.sluice.lifecycle.LifecycleEffects.READ_PR;
import static dev.sluice.lifecycle.LifecycleEffects.addDeployChecked;
import static dev.sluice.lifecycle.LifecycleEffects.addMergeReady;
import static dev.sluice.lifecycle.LifecycleGuards.APPROVED;
import static dev.sluice.lifecycle.LifecycleGuards.FOUND_ELSEWHERE;
import static dev.sluice.lifecycle.LifecycleGuards.LEARNED;
import static dev.sluice.lifecycle.LifecycleGuards.MERGE_IN_DOUBT;
import static dev.sluice.lifecycle.LifecycleGuards.PR_JUST_OPENED;
import static dev.sluice.lifecycle.LifecycleGuards.PR_OPEN;
import static dev.sluice.lifecycle.LifecycleGuards.UNPUSHED;
import static dev.sluice.lifecycle.LifecycleGuards.WORKED_ON;
import static dev.sluice.lifecycle.LifecycleGuards.awaiting;
import static dev.sluice.lifecycle.LifecycleGuards.deployIs;
import static dev.sluice.lifecycle.LifecycleGuards.resumedTooOften;
import static dev.sluice.lifecycle.Step.ABANDONED;
import static dev.sluice.lifecycle.Step.DONE;
import static dev.sluice.lifecycle.Step.ENQUEUED;
import static dev.sluice.lifecycle.Step.GATING;
import static dev.sluice.lifecycle.Step.LAUNCHING;
import static dev.sluice.lifecycle.Step.MERGE_READY;
import static dev.sluice.lifecycle.Step.NEEDS_HUMAN;
import static dev.sluice.lifecycle.Step.OPENING_PR;
import static dev.sluice.lifecycle.Step.PREFLIGHT;
import static dev.sluice.lifecycle.Step.PREVALIDATING;
import static dev.sluice.lifecycle.Step.PUSHING;
import static dev.sluice.lifecycle.Step.READY;
import static dev.sluice.lifecycle.Step.REWORKING;
import static dev.sluice.lifecycle.Step.WATCHING;
import static dev.sluice.lifecycle.Steps.ANY;
import static dev.sluice.lifecycle.Steps.BEFORE_MERGE;
import static dev.sluice.lifecycle.Steps.IN_LINE;
import static dev.sluice.lifecycle.Steps.PARKED;
import static dev.sluice.lifecycle.Steps.UNDER_REVIEW;
import static dev.sluice.lifecycle.Steps.minus;
import static dev.sluice.lifecycle.Steps.plus;
import static dev.sluice.lifecycle.Steps.shownIn;
import static dev.sluice.workflow.internal.CardRules.CHANGED;
import static dev.sluice.workflow.internal.CardRules.FRESH;
import static dev.sluice.workflow.internal.CardRules.MOVE_UNSEEN;
import static dev.sluice.workflow.internal.CardRules.NEWLY_GONE;
import static dev.sluice.workflow.internal.CardRules.OWN_LATE_WRITE;
import static dev.sluice.workflow.internal.CardRules.PRESENT;
import static dev.sluice.workflow.internal.CardRules.STUCK;
import static dev.sluice.workflow.internal.CardRules.currentMove;
import static dev.sluice.workflow.internal.CardRules.explainMoveBack;
import static dev.sluice.workflow.internal.CardRules.in;
import static dev.sluice.workflow.internal.CardRules.move;
import static dev.sluice.workflow.internal.CardRules.moveBack;
import static dev.sluice.workflow.internal.CardRules.remoteBoard;
import static dev.sluice.workflow.internal.JobRules.stopJob;

import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Event.PastWorkFound;
import dev.sluice.workflow.internal.CardRules;
import java.util.EnumSet;
import java.util.Set;

/** What becomes of Sluice's own moves, and how a person's are honoured. */
final class CardRows {
    private CardRows() {}

    static void declare(Table table) {
        reads(table);
        moves(table);
        drags(table);
        strays(table);
    }

    // spotless:off
    private static void reads(Table table) {
        table.row("late write on a stuck card").from(ANY).on(CardSeen.class).when(FRESH, PRESENT, OWN_LATE_WRITE, STUCK)
                .stay().update(CardRules::seeStillStuck);
        table.row("undo late write").from(ANY).on(CardSeen.class).when(FRESH, PRESENT, OWN_LATE_WRITE)
                .stay().emit(moveBack(), explainMoveBack());
        table.row("undo the board's automation").from(UNDER_REVIEW).on(CardSeen.class)
                .when(FRESH, in(Column.IN_PROGRESS), PR_JUST_OPENED)
                .stay().update(CardRules::see).update(RunUpdates::correctedOnce).emit(move(Column.AI_REVIEWING));
        table.row("card moved").from(ANY).on(CardSeen.class).when(FRESH, CHANGED)
                .stay().update(CardRules::see);
        table.row("move seen").from(ANY).on(CardSeen.class).when(FRESH, MOVE_UNSEEN)
                .stay().update(CardRules::see);
        table.row("card moved meanwhile").from(OPENING_PR, PUSHING, GATING).on(CardConfirmed.class)
                .when(awaiting(Awaiting.CARD), FOUND_ELSEWHERE)
                .stay().update(RunUpdates::foundElsewhere);
        table.row("card gone after the run").from(DONE, ABANDONED).on(CardGone.class).when(NEWLY_GONE)
                .stay().update(CardRules::lose);
        table.row("card gone").from(minus(ANY, DONE, ABANDONED)).on(CardGone.class)
                .to(ABANDONED).update(CardRules::lose).update(RunUpdates::abandon).emit(stopJob(), DROP_WORKTREE);
    }

    private static void moves(Table table) {
        table.row("move done").from(ANY).on(MoveDone.class).when(currentMove(MoveDone::move))
                .stay().update(CardRules::moveDone);
        table.row("move dropped").from(ANY).on(MoveSkipped.class).when(currentMove(MoveSkipped::move))
                .stay().update(RunUpdates::moveDropped);
        table.row("move timed out").from(ANY).on(MoveTimedOut.class).when(remoteBoard(table.policy))
                .stay().update(CardRules::moveTimedOut);
        table.row("move rejected while parked").from(plus(PARKED, DONE)).on(MoveRejected.class)
                .when(currentMove(MoveRejected::move))
                .stay().update(CardRules::moveRejected).emit(Notices.ALERT_MOVE);
        table.escalate(table.row("move rejected").from(minus(ANY, NEEDS_HUMAN, ABANDONED, DONE)).on(MoveRejected.class)
                .when(currentMove(MoveRejected::move)), Setbacks::moveRejected);
    }

    private static void drags(Table table) {
        Set<Step> pastReady = minus(ANY, READY, PREVALIDATING, PREFLIGHT);
        table.cardIs("dragged to Ready too often", pastReady, Column.READY).when(resumedTooOften(table.policy))
                .to(READY).update(RunUpdates::requeueLater).emit(stopJob(), Notices.ALERT_RESUMES);
        table.cardIs("dragged to Ready", pastReady, Column.READY)
                .to(READY).update(RunUpdates::requeueByDrag).emit(stopJob());
        table.escalate(table.cardIs("dragged to Needs Human", minus(ANY, NEEDS_HUMAN, LAUNCHING), Column.NEEDS_HUMAN),
                "A person moved the card here.");
        table.cardIs("dragged to Done", plus(BEFORE_MERGE, NEEDS_HUMAN), Column.DONE).when(not(MERGE_IN_DOUBT))
                .to(ABANDONED).update(RunUpdates::abandon).emit(stopJob(), DROP_WORKTREE);
        table.cardIs("dragged off, and the deploy failed", EnumSet.of(WATCHING), Column.UNMAPPED).when(deployIs(Deploy.FAILED))
                .to(ABANDONED).update(RunUpdates::abandon).emit(DROP_WORKTREE, addDeployChecked(table.policy), Notices.ALERT_DEPLOY);
        table.cardIs("dragged off the lifecycle", plus(BEFORE_MERGE, NEEDS_HUMAN), Column.UNMAPPED)
                .to(ABANDONED).update(RunUpdates::abandon).emit(stopJob(), DROP_WORKTREE);
        table.cardIs("dragged off after the merge", EnumSet.of(LAUNCHING, WATCHING, Step.CLOSING), Column.UNMAPPED).when(not(awaiting(Awaiting.JOB)))
                .to(ABANDONED).update(RunUpdates::abandon).emit(DROP_WORKTREE);
        table.cardIs("dragged back to the gates", PARKED, Column.AI_REVIEWING).when(PR_OPEN, APPROVED, LEARNED, not(UNPUSHED))
                .to(MERGE_READY).update(RunUpdates::retry).emit(addMergeReady(table.policy), READ_PR);
    }

    /** A card in a working column that isn't its step's. */
    private static void strays(Table table) {
        Column planning = Column.PLANNING;
        Column inProgress = Column.IN_PROGRESS;
        Column reviewing = Column.AI_REVIEWING;
        Column deploying = Column.DEPLOYING;
        Set<Step> ownerless = shownIn(Column.READY, Column.DONE, Column.NEEDS_HUMAN, Column.UNMAPPED);
        table.row("past work found").from(ownerless).on(PastWorkFound.class).when(not(WORKED_ON))
                .stay().update((facts, found) -> facts.toBuilder().pastWork(true).build());
        table.escalate(table.cardIs("no owner", ownerless, planning, inProgress, reviewing, deploying).when(WORKED_ON), Setbacks::noOwner);
        table.cardIs("dragged away before any work", EnumSet.of(READY, NEEDS_HUMAN), planning, inProgress, reviewing, deploying)
                .to(ABANDONED).update(RunUpdates::abandon);
        table.escalate(table.cardIs("left Planning", shownIn(planning), inProgress, reviewing, deploying), Setbacks::strayed);
        table.escalate(table.cardIs("left In progress", shownIn(inProgress), planning, reviewing, deploying), Setbacks::strayed);
        table.escalate(table.cardIs("left AI reviewing", plus(UNDER_REVIEW, REWORKING, PUSHING), planning, inProgress, deploying),
                Setbacks::strayed);
        table.escalate(table.cardIs("held: " + Gate.CARD.label(), plus(IN_LINE, GATING, ENQUEUED), planning, inProgress, deploying),
                Gate.CARD.hold(table.policy));
        table.escalate(table.cardIs("left Building & Deploying", EnumSet.of(WATCHING), planning, inProgress, reviewing),
                Setbacks::strayed);
    }
    // spotless:on
}
