package dev.sluice.lifecycle;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.lifecycle.LifecycleEffects.READ_PR;
import static dev.sluice.lifecycle.LifecycleEffects.addMergeReady;
import static dev.sluice.lifecycle.LifecycleEffects.removeDeployChecked;
import static dev.sluice.lifecycle.LifecycleEffects.removeMergeReady;
import static dev.sluice.lifecycle.LifecycleGuards.ADOPTED;
import static dev.sluice.lifecycle.LifecycleGuards.ANSWERS_OPEN_ESCALATION;
import static dev.sluice.lifecycle.LifecycleGuards.APPROVED;
import static dev.sluice.lifecycle.LifecycleGuards.FOR_OPEN_ESCALATION;
import static dev.sluice.lifecycle.LifecycleGuards.LEARNED;
import static dev.sluice.lifecycle.LifecycleGuards.NOTHING_OWED;
import static dev.sluice.lifecycle.LifecycleGuards.NO_PUSH_HELD;
import static dev.sluice.lifecycle.LifecycleGuards.PR_OPEN;
import static dev.sluice.lifecycle.LifecycleGuards.PUSH_REFUSED;
import static dev.sluice.lifecycle.LifecycleGuards.UNPUSHED;
import static dev.sluice.lifecycle.LifecycleGuards.deployIs;
import static dev.sluice.lifecycle.Step.CHECKING;
import static dev.sluice.lifecycle.Step.CLOSING;
import static dev.sluice.lifecycle.Step.LAUNCHING;
import static dev.sluice.lifecycle.Step.MERGE_READY;
import static dev.sluice.lifecycle.Step.MERGING;
import static dev.sluice.lifecycle.Step.NEEDS_HUMAN;
import static dev.sluice.lifecycle.Step.OPENING_PR;
import static dev.sluice.lifecycle.Step.PUSHING;
import static dev.sluice.lifecycle.Step.READY;
import static dev.sluice.lifecycle.Step.REWORKING;
import static dev.sluice.lifecycle.Step.WATCHING;
import static dev.sluice.lifecycle.Steps.BEFORE_MERGE;
import static dev.sluice.lifecycle.Steps.minus;
import static dev.sluice.lifecycle.Steps.plus;
import static dev.sluice.lifecycle.Steps.shownIn;
import static dev.sluice.workflow.internal.CardRules.move;
import static dev.sluice.workflow.internal.CommandRules.says;

import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.Replied;

/** Replies to escalations, and operators' commands. */
final class OperatorRows {
    private OperatorRows() {}

    // spotless:off
    static void declare(Table table) {
        table.row("question posted").from(NEEDS_HUMAN).on(Asked.class).when(FOR_OPEN_ESCALATION)
                .stay().update(RunUpdates::asked);
        table.row("reply in chat").from(NEEDS_HUMAN).on(Replied.class).when(ANSWERS_OPEN_ESCALATION)
                .to(READY).update((facts, replied) -> RunUpdates.requeueWith(facts, replied.reply().text())).emit(move(Column.READY));
        table.row("reply").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.REPLY))
                .to(READY).update((facts, order) -> RunUpdates.requeueWith(facts, order.text())).emit(move(Column.READY));

        table.row("retry the first push").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.RETRY), PUSH_REFUSED, not(ADOPTED))
                .to(OPENING_PR).update(RunUpdates::retry).emit(move(Column.IN_PROGRESS));
        table.row("retry the push").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.RETRY), PR_OPEN, NO_PUSH_HELD, UNPUSHED)
                .to(PUSHING).update(RunUpdates::retry).emit(move(Column.AI_REVIEWING));
        table.row("retry the gates").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.RETRY), PR_OPEN, NO_PUSH_HELD, APPROVED, LEARNED)
                .to(MERGE_READY).update(RunUpdates::retry).emit(move(Column.AI_REVIEWING), addMergeReady(table.policy), READ_PR);
        table.row("retry the checks").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.RETRY), PR_OPEN, NO_PUSH_HELD, NOTHING_OWED)
                .to(CHECKING).update(RunUpdates::retry).emit(move(Column.AI_REVIEWING), READ_PR);
        table.row("retry the watch").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.RETRY), deployIs(Deploy.FAILED))
                .to(LAUNCHING).update(RunUpdates::retry).update(RunUpdates::watch).emit(removeDeployChecked(table.policy));
        table.row("retry closing").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.RETRY), deployIs(Deploy.HEALTHY))
                .to(CLOSING).update(RunUpdates::retry).emit(move(Column.DONE));

        table.row("revise").from(minus(shownIn(Column.AI_REVIEWING), MERGING)).on(Commanded.class).when(says(Command.REVISE))
                .stay().update(ReviewUpdates::noteRevision);
        table.row("revise a held PR").from(NEEDS_HUMAN).on(Commanded.class).when(says(Command.REVISE), PR_OPEN)
                .to(REWORKING).update(RunUpdates::retry).update(ReviewUpdates::noteRevision).update(ReviewUpdates::takeRequests)
                .emit(move(Column.AI_REVIEWING), removeMergeReady(table.policy));

        table.escalate(table.row("stop").from(plus(BEFORE_MERGE, LAUNCHING, WATCHING)).on(Commanded.class).when(says(Command.STOP)),
                "An operator stopped the run.");
    }
    // spotless:on
}
