package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Tick;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares a workflow: first every state, then the parts and the rows of its own. Rows are tried in the order in which
 * they are declared, and the rows that a part falls back on come last.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class WorkflowBuilder<S extends Enum<S>, F extends TicketFacts<F>> {
    record Meaning(Phase phase, Column column, String waitingFor) {}

    /** The state to which a ticket goes when it can't go on, and what each row that leads there does besides. */
    record DeadEnd<S, F>(S state, BiFunction<F, Object, F> update, List<Emit<F, Object, Effect>> alerts) {}

    public final Policy policy;
    public final CardPart<S, F> cards = new CardPart<>(this);
    public final EditPart<S, F> edits = new EditPart<>(this);
    public final QueuePart<S, F> queue = new QueuePart<>(this);
    public final JobPart<S, F> jobs = new JobPart<>(this);
    public final TaskPart<S, F> tasks = new TaskPart<>(this);
    public final PushPart<S, F> pushes = new PushPart<>(this);
    public final PullRequestPart<S, F> pullRequests = new PullRequestPart<>(this);
    public final BasePart<S, F> base = new BasePart<>(this);
    public final RedCiPart<S, F> redCi = new RedCiPart<>(this);
    public final PersonPart<S, F> people = new PersonPart<>(this);
    public final Stories stories = new Stories();

    final MachineBuilder<S, F, Event, Effect> machine;
    final S initial;
    final F initialFacts;
    final Map<S, Meaning> meanings = new LinkedHashMap<>();
    final Set<S> keepSlot = new HashSet<>();

    private final String name;
    private final Map<Column, String> columnNames = new EnumMap<>(Column.class);
    private final List<Runnable> last = new ArrayList<>();
    private @Nullable DeadEnd<S, F> deadEnd;

    private WorkflowBuilder(String name, S initial, F initialFacts, Policy policy) {
        this.name = name;
        this.initial = initial;
        this.initialFacts = initialFacts;
        this.policy = policy;
        this.machine = Machine.<S, F, Event, Effect>builder(name, initial)
                .waitsIn(F::waits, F::withWaits)
                .timedBy(Event::at);
    }

    /** Starts a workflow whose states are the constants of {@code initial}'s enum. A new ticket is queued there. */
    public static <S extends Enum<S>> WorkflowBuilder<S, PlainFacts> of(String name, S initial, Policy policy) {
        return of(name, initial, PlainFacts.builder().build(), policy);
    }

    /** Starts a workflow with facts of its own, as Sluice's own workflows have. */
    public static <S extends Enum<S>, F extends TicketFacts<F>> WorkflowBuilder<S, F> of(
            String name, S initial, F facts, Policy policy) {
        var w = new WorkflowBuilder<>(name, initial, facts, policy);
        CommentRules.refuseUnfitOrders(w);
        return w;
    }

    /**
     * Says what a state means. The board's columns come in the order in which states first name them.
     *
     * @param column where the card is shown, or {@link Column#UNMAPPED} if that is left to people
     * @param waitingFor completes "it waits for", or is empty if the scheduler or nothing is waited for
     */
    public void state(S state, Phase phase, Column column, String waitingFor) {
        require(meanings.put(state, new Meaning(phase, column, waitingFor)) == null, "it declares " + state + " twice");
        if (phase == Phase.WORKING) {
            keepSlot.add(state);
        }
    }

    /** Names a column on the board. A project's {@code statuses} still come first. */
    public void column(Column column, String boardsName) {
        columnNames.put(column, boardsName);
    }

    /** Lets a ticket keep its slot in states that run no job. Entering any other such state gives it up. */
    public void keepsSlotIn(Set<S> states) {
        keepSlot.addAll(states);
    }

    /**
     * Names the state to which rows {@link RowBuilder#fails fail}. {@link PersonPart#ask} calls this.
     *
     * @param update is given the event or tick that caused the failure
     */
    public void failsTo(S state, BiFunction<F, Object, F> update, List<Emit<F, Object, Effect>> alerts) {
        require(deadEnd == null, "it can fail to only one state");
        require(meaning(state).phase() == Phase.FAILED, "it fails to " + state + ", whose phase must be FAILED");
        require(
                meaning(state).column() != meaning(initial).column(),
                state + " and " + initial + " need different columns, or a failure would start the ticket again");
        deadEnd = new DeadEnd<>(state, update, alerts);
    }

    @SafeVarargs
    public final RowBuilder.On<S, F> row(String rowName, S first, S... rest) {
        return row(rowName, EnumSet.of(first, rest));
    }

    public RowBuilder.On<S, F> row(String rowName, Set<S> from) {
        return new RowBuilder.On<>(this, rowName, from);
    }

    @SafeVarargs
    public final RowBuilder<S, F, Tick> next(String rowName, S first, S... rest) {
        return next(rowName, EnumSet.of(first, rest));
    }

    /** An eventless row that takes the next step: nothing is awaited, and the card is where these states show it. */
    public RowBuilder<S, F, Tick> next(String rowName, Set<S> from) {
        Column[] columns = from.stream().map(state -> meaning(state).column()).toArray(Column[]::new);
        return row(rowName, from).eventless().when(RowBuilder.IDLE, CardPart.SETTLED, CardPart.lastIn(columns));
    }

    /** Starts what is done whenever the state is entered. */
    public MachineBuilder<S, F, Event, Effect>.Then<Object> onEntry(S state) {
        return machine.onEntry(state);
    }

    /** Declares a state that no row may leave. */
    public void finalState(S state) {
        machine.finalStates(state);
    }

    /** Every state but these. */
    @SafeVarargs
    public final Set<S> allBut(S... left) {
        Set<S> states = EnumSet.allOf(initial.getDeclaringClass());
        Stream.of(left).forEach(states::remove);
        return states;
    }

    /**
     * Adds the parts' last rows and checks the whole.
     *
     * @throws IllegalStateException naming what is missing or wrong
     */
    public Workflow<S, F> build() {
        return new KitWorkflow<>(this);
    }

    Machine<S, F, Event, Effect> buildMachine() {
        require(
                meaning(initial).phase() == Phase.QUEUED,
                "a ticket begins in " + initial + ", whose phase must be QUEUED");
        require(
                meaning(initial).column() != Column.UNMAPPED,
                "a ticket begins in " + initial + ", which needs a column");
        queue.addLastRows();
        jobs.addLastRows();
        // The list may grow meanwhile, since one deferred declaration can defer another.
        for (int i = 0; i < last.size(); i++) {
            last.get(i).run();
        }
        Machine<S, F, Event, Effect> built = machine.build();
        for (Class<?> event : List.of(MoveDone.class, CardGone.class, EditedByStranger.class)) {
            require(
                    built.rows().stream().anyMatch(row -> row.eventType() == event),
                    "no row takes " + event.getSimpleName() + ": call cards.follow(…)");
        }
        Set<String> strays = stories.told();
        built.rows().forEach(row -> strays.remove(row.name()));
        require(strays.isEmpty(), "it has words for rows that it lacks: " + strays);
        return built;
    }

    /** Puts a declaration off until all the workflow's own have been made. */
    void last(Runnable declaration) {
        last.add(declaration);
    }

    Meaning meaning(S state) {
        require(meanings.containsKey(state), "state(…) must declare " + state + " before any part or row");
        return Objects.requireNonNull(meanings.get(state));
    }

    @SafeVarargs
    final Set<S> statesThat(Predicate<Meaning> fit, S... except) {
        Set<S> states = allBut(except);
        states.removeIf(state -> !fit.test(meaning(state)));
        return states;
    }

    Set<S> statesIn(Phase... phases) {
        return statesThat(meaning -> List.of(phases).contains(meaning.phase()));
    }

    DeadEnd<S, F> deadEnd() {
        require(deadEnd != null, "people.ask(…) must name the state that it fails to, before any other part or row");
        return Objects.requireNonNull(deadEnd);
    }

    String columnName(Column column) {
        return columnNames.getOrDefault(column, column.label());
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("workflow '" + name + "' is invalid: " + otherwise);
        }
    }
}
