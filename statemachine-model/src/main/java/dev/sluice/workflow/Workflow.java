package dev.sluice.workflow;

import dev.sluice.fsm.Machine;
import dev.sluice.port.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A machine, and what the engine must know to run it. The engine knows nothing else of any workflow.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public interface Workflow<S extends Enum<S>, F extends TicketFacts<F>> {
    Machine<S, F, Event, Effect> machine();

    F initialFacts();

    Class<F> factsType();

    /** The columns that the board must have, from left to right. */
    List<Column> columns();

    /** The stages that its jobs are, or are like. The runner checks and holds only their agents. */
    Set<Stage> stages();

    /** Its own tasks, so that the runner can check their prompts, and a project can replace one by name. */
    default List<Task> tasks() {
        return List.of();
    }

    /** Where a person puts a card to have it worked on. */
    Column startColumn();

    /** Whether a card first seen in this column becomes a ticket. */
    boolean admits(Column column);

    /** Whether a card in this column is a person's own, unless Sluice has worked on it. */
    default boolean sharesWithPeople(Column column) {
        return false;
    }

    Phase phase(S state, F facts);

    /** A time at which the machine would answer differently, though nothing else changes. */
    Optional<Instant> wakeAt(S state, F facts);

    /** Whether an effect that hasn't been carried out yet still should be. */
    boolean wants(F facts, Effect effect);

    /** A read that the ticket wants at each poll of the forge, besides that of its pull request. */
    Optional<Effect> polledRead(S state, F facts);

    /** What the ticket waits for, in plain words. Empty if it is finished, or waits only for the scheduler. */
    Optional<String> waitingFor(S state, F facts, Instant now);

    /**
     * Why a person shouldn't merge this head of the ticket's pull request, as far as its review goes. It completes a
     * sentence such as "T-1 wasn't merged, because".
     */
    Optional<String> objectionToMerge(S state, F facts, String head);

    /** Whether only a person can move the ticket on, so that a long wait is no fault. */
    default boolean waitsForPerson(S state, F facts) {
        Phase phase = phase(state, facts);
        return phase == Phase.FAILED || phase == Phase.RELEASED;
    }

    /** What {@code status} calls a state. */
    default String stateName(S state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    /** What a board is expected to call a column, unless the project says otherwise. */
    default String columnName(Column column) {
        return column.label();
    }

    /** How the ticket stands in its project's queues, beyond its phase. */
    default Standing standing(S state, F facts) {
        return Standing.PLAIN;
    }
}
