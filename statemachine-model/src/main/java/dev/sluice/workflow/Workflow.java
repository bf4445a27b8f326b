package dev.sluice.workflow;

import dev.sluice.fsm.Machine;
import dev.sluice.port.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A machine, and what the engine must know to run it. The engine knows nothing else of any workflow. Declare one
 * with {@code WorkflowBuilder}: later releases add methods here.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public interface Workflow<S extends Enum<S>, F extends TicketFacts<F>> {
    Machine<S, F, Event, Effect> machine();

    /** What it was declared with. */
    Policy policy();

    F initialFacts();

    Class<F> factsType();

    /** The columns that the board must have, from left to right. */
    List<Column> columns();

    /** Where a ticket in this state is shown. */
    Column column(S state);

    /** Where a person puts a card to have it worked on. */
    default Column startColumn() {
        return column(machine().initial());
    }

    /** What its jobs ask of agents. The runner checks their prompts, and a project can replace one by name. */
    List<Task> tasks();

    /** The stages that its jobs are, or are like. The runner checks and holds only their agents. */
    default Set<Stage> stages() {
        return tasks().stream().map(Task::like).collect(Collectors.toSet());
    }

    /** Whether a card first seen in this column becomes a ticket. */
    boolean admits(Column column);

    /** Whether a card in this column is a person's own, unless Sluice has worked on it. */
    default boolean sharesWithPeople(Column column) {
        return false;
    }

    Phase phase(S state, F facts);

    /** The timer that should fire now. A rest that was set by a clock that has since been put back is due at once. */
    Optional<String> dueTimer(F facts, Instant now);

    /**
     * Whether an effect that hasn't been carried out yet no longer should be.
     *
     * @param asking the number that the machine gave the effect if it asks a request, or else 0
     */
    boolean hasWithdrawn(S state, F facts, Effect effect, long asking);

    /** A read that the ticket wants at each poll of the forge, besides that of its pull request. */
    Optional<Effect> polledRead(S state, F facts);

    /**
     * What the ticket waits for, in plain words that name no command or button. Empty if it is finished or dropped, or waits
     * only for the scheduler.
     */
    Optional<String> waitingFor(S state, F facts, Instant now);

    /** The question or the failure that is the cause of that wait. */
    Optional<Setback> stoppedBy(S state, F facts, Instant now);

    /**
     * Why nothing is left to do though the ticket never finished, such as "the card was canceled". Its {@link #phase} stays
     * released, so the tickets that it blocks go on only if its card is completed and it has no open pull request.
     */
    Optional<String> dropped(S state, F facts);

    /**
     * Why a person shouldn't merge this head of the ticket's pull request, as far as its review goes. It completes a
     * sentence such as "T-1 wasn't merged, because".
     */
    Optional<String> objectionToMerge(S state, F facts, String head);

    /** Whether only a person can move the ticket on, so that a long wait is no fault. */
    boolean waitsForPerson(S state, F facts);

    /** Whether it is a person's turn now. One who has parked the ticket has had theirs. */
    boolean needsPerson(S state, F facts);

    /**
     * Tells an entry of the journal, whose row may be one that an earlier version of the workflow had.
     *
     * @param entered empty if the row stayed in its state
     * @param effects the summaries of the row's effects
     * @param columns gives the board's name for a column
     */
    Story story(String row, Event event, Optional<S> entered, List<String> effects, Function<Column, String> columns);

    /** What {@code status} calls a state. */
    default String stateName(S state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    /** What a board is expected to call a column, unless the project says otherwise. */
    String columnName(Column column);

    /** How the ticket stands in its project's queues, beyond its phase. */
    default Standing standing(S state, F facts) {
        return Standing.PLAIN;
    }
}
