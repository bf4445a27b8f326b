package dev.sluice.fsm;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An immutable table of rows, safe to share between threads. It holds no current state: the caller keeps the state and
 * the facts, and carries out the effects.
 *
 * @param <S> the states
 * @param <F> the facts: immutable data kept beside the state
 * @param <E> the events
 * @param <X> the effects: values that say what to do
 */
public final class Machine<S extends Enum<S>, F, E, X> {
    private final String name;
    private final S initial;
    private final List<S> states;
    private final Set<S> finalStates;
    private final List<Row<S, F, E, X>> rows;

    /** For each class of event met so far, the choice among its rows, by the ordinal of their state. */
    private final Map<Class<?>, List<Choice<S, F, E, X>>> index = new ConcurrentHashMap<>();

    Machine(String name, S initial, Set<S> finalStates, List<Row<S, F, E, X>> rows) {
        this.name = name;
        this.initial = initial;
        this.states = List.of(initial.getDeclaringClass().getEnumConstants());
        this.finalStates = Collections.unmodifiableSet(finalStates);
        this.rows = List.copyOf(rows);
    }

    /** Starts a machine whose states are all the constants of {@code initial}'s enum. */
    public static <S extends Enum<S>, F, E, X> MachineBuilder<S, F, E, X> builder(String name, S initial) {
        return new MachineBuilder<>(name, initial);
    }

    /**
     * Takes the first row, in declared order, that fits the state and the event and whose guards all hold. An exception
     * from a guard, an update or an effect's recipe reaches the caller.
     */
    public Decision<S, F, X> step(S state, F facts, E event) {
        return choice(state, event.getClass()).decide(state, facts, event);
    }

    /**
     * This machine as it would be if the guard of this name always held: rows lose the guard, and rows that need its
     * {@link Guard#not opposite} are left out. A property that still holds then doesn't test the guard.
     *
     * @throws IllegalArgumentException if no row has such a guard
     */
    public Machine<S, F, E, X> withoutGuard(String guard) {
        String opposite = Guard.opposite(guard);
        if (rows.stream()
                .noneMatch(row -> row.guards().contains(guard) || row.guards().contains(opposite))) {
            throw new IllegalArgumentException("machine '" + name + "' has no guard named '" + guard + "'");
        }
        List<Row<S, F, E, X>> kept = rows.stream()
                .filter(row -> !row.guards().contains(opposite))
                .map(row -> row.without(guard))
                .toList();
        return new Machine<>(name, initial, finalStates, kept);
    }

    public String name() {
        return name;
    }

    public S initial() {
        return initial;
    }

    /** Every state, in the enum's order. */
    public List<S> states() {
        return states;
    }

    /** The states that no row leaves. Rows that stay in one are allowed. */
    public Set<S> finalStates() {
        return finalStates;
    }

    /** Every row, in the order in which they are tried. */
    public List<Row<S, F, E, X>> rows() {
        return rows;
    }

    @SuppressWarnings("EnumOrdinal") // The index is built from the same enum, in this process.
    private Choice<S, F, E, X> choice(S state, Class<?> eventClass) {
        List<Choice<S, F, E, X>> byState = index.get(eventClass);
        if (byState == null) {
            byState = index.computeIfAbsent(eventClass, this::choicesByState);
        }
        return byState.get(state.ordinal());
    }

    private List<Choice<S, F, E, X>> choicesByState(Class<?> eventClass) {
        return states.stream()
                .map(state -> rows.stream()
                        .filter(row ->
                                row.from().contains(state) && row.eventType().isAssignableFrom(eventClass))
                        .toList())
                .map(Choice::new)
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
