package dev.sluice.lifecycle;

import static dev.sluice.lifecycle.LifecycleEffects.DROP_WORKTREE;
import static dev.sluice.lifecycle.LifecycleGuards.CURRENT_JOB;
import static dev.sluice.lifecycle.LifecycleGuards.IDLE;
import static dev.sluice.lifecycle.LifecycleGuards.MOVABLE;
import static dev.sluice.lifecycle.Step.NEEDS_HUMAN;
import static dev.sluice.lifecycle.Step.READY;
import static dev.sluice.workflow.internal.CardRules.PRESENT;
import static dev.sluice.workflow.internal.CardRules.SETTLED;
import static dev.sluice.workflow.internal.CardRules.lastIn;
import static dev.sluice.workflow.internal.CardRules.move;
import static dev.sluice.workflow.internal.JobRules.stopJob;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.lifecycle.LifecycleFacts.Setback;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Policy;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BiFunction;

/** The table under construction, and the beginnings and endings that its rows share. */
final class Table {
    private final MachineBuilder<Step, LifecycleFacts, Event, Effect> rows = Machine.builder("lifecycle", READY);
    final Policy policy;

    Table(Policy policy) {
        this.policy = policy;
    }

    MachineBuilder<Step, LifecycleFacts, Event, Effect>.From row(String name) {
        return rows.row(name);
    }

    /** A row that acts on where a person has put the card. */
    MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<Pulse> cardIs(
            String name, Set<Step> from, Column first, Column... rest) {
        return row(name).from(from).on(Pulse.class).when(lastIn(first, rest), SETTLED, PRESENT, MOVABLE);
    }

    /** A row that takes the next step: nothing is awaited, and the card is where these steps show it. */
    MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<Pulse> next(String name, Set<Step> from) {
        Column column = from.iterator().next().column();
        return row(name).from(from).on(Pulse.class).when(IDLE, SETTLED, lastIn(column));
    }

    MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<Pulse> next(String name, Step first, Step... rest) {
        return next(name, EnumSet.of(first, rest));
    }

    MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<JobEnded> jobEnded(String name, Set<Step> from) {
        return row(name).from(from).on(JobEnded.class).when(CURRENT_JOB);
    }

    MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<JobEnded> jobEnded(String name, Step first, Step... rest) {
        return jobEnded(name, EnumSet.of(first, rest));
    }

    /** The one way to Needs Human: it ends the work, flips the card, comments, and asks in the chat. */
    <E extends Event> MachineBuilder<Step, LifecycleFacts, Event, Effect>.Then<E> escalate(
            MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<E> row,
            BiFunction<LifecycleFacts, ? super E, Setback> why) {
        return row.to(NEEDS_HUMAN)
                .update((facts, event) -> RunUpdates.escalate(facts, event, why.apply(facts, event)))
                .emit(stopJob(), DROP_WORKTREE, move(Column.NEEDS_HUMAN), Notices.COMMENT_ESCALATION, Notices.ASK);
    }

    <E extends Event> MachineBuilder<Step, LifecycleFacts, Event, Effect>.Then<E> escalate(
            MachineBuilder<Step, LifecycleFacts, Event, Effect>.When<E> row, String reason) {
        return escalate(row, (facts, event) -> new Setback(reason, ""));
    }

    Machine<Step, LifecycleFacts, Event, Effect> build() {
        return rows.build();
    }
}
