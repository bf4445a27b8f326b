package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Declares a machine as one chain: {@code row(name).from(states).on(type).when(guards).to(state).update(f).emit(x)}.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class MachineBuilder<S extends Enum<S>, F, E, X> {
    private final String name;
    private final S initial;
    private final EnumSet<S> finalStates;
    private final List<Draft> drafts = new ArrayList<>();

    MachineBuilder(String name, S initial) {
        this.name = Objects.requireNonNull(name);
        this.initial = initial;
        this.finalStates = EnumSet.noneOf(initial.getDeclaringClass());
    }

    /** Declares states that no row may leave. */
    @SafeVarargs
    public final MachineBuilder<S, F, E, X> finalStates(S... states) {
        Collections.addAll(finalStates, states);
        return this;
    }

    /** Starts the next row. */
    public From row(String rowName) {
        Draft draft = new Draft(Objects.requireNonNull(rowName));
        drafts.add(draft);
        return new From(draft);
    }

    /**
     * Checks the table and returns the machine.
     *
     * @throws IllegalStateException listing each unfinished row, duplicate row name, unreachable state, way out of a
     *     final state and row hidden behind another
     */
    public Machine<S, F, E, X> build() {
        List<Row<S, F, E, X>> rows = drafts.stream().map(Draft::toRow).toList();
        Machine<S, F, E, X> machine = new Machine<>(name, initial, finalStates.clone(), rows);
        List<String> faults = TableFaults.of(machine);
        if (!faults.isEmpty()) {
            throw invalid(String.join("; ", faults));
        }
        return machine;
    }

    private IllegalStateException invalid(String faults) {
        return new IllegalStateException("machine '" + name + "' is invalid: " + faults);
    }

    /** A row that needs its states. */
    public final class From {
        private final Draft draft;

        private From(Draft draft) {
            this.draft = draft;
        }

        @SafeVarargs
        public final On from(S... states) {
            return from(Arrays.asList(states));
        }

        public On from(Collection<S> states) {
            draft.from.addAll(states);
            return new On(draft);
        }
    }

    /** A row that needs its kind of event. */
    public final class On {
        private final Draft draft;

        private On(Draft draft) {
            this.draft = draft;
        }

        /** The rest of the row sees the event as this type. */
        public <T extends E> When<T> on(Class<T> eventType) {
            draft.eventType = eventType;
            return new When<>(draft);
        }
    }

    /** A row that takes guards and needs its target. */
    public final class When<T extends E> {
        private final Draft draft;

        private When(Draft draft) {
            this.draft = draft;
        }

        /** Adds guards, which are tried in order until one doesn't hold. */
        @SafeVarargs
        @SuppressWarnings("unchecked") // The row is only ever given events of type T.
        public final When<T> when(Guard<? super F, ? super T>... guards) {
            for (Guard<? super F, ? super T> guard : guards) {
                draft.guards.add((Guard<F, E>) guard);
            }
            return this;
        }

        public Then<T> to(S state) {
            draft.target = Objects.requireNonNull(state);
            return stay();
        }

        /** The row leaves the state as it is. */
        public Then<T> stay() {
            draft.finished = true;
            return new Then<>(draft);
        }
    }

    /** A complete row, which takes updates and effects. */
    public final class Then<T extends E> {
        private final Draft draft;

        private Then(Draft draft) {
            this.draft = draft;
        }

        /** Adds a pure change to the facts. Updates apply in order, all before any effect is made. */
        @SuppressWarnings("unchecked") // The row is only ever given events of type T.
        public Then<T> update(BiFunction<F, ? super T, F> update) {
            draft.updates.add((BiFunction<F, E, F>) update);
            return this;
        }

        @SafeVarargs
        @SuppressWarnings("unchecked") // The row is only ever given events of type T.
        public final Then<T> emit(Emit<F, ? super T, ? extends X>... emits) {
            for (Emit<F, ? super T, ? extends X> emit : emits) {
                draft.emits.add((Emit<F, E, X>) emit);
            }
            return this;
        }

        /** Starts the next row. */
        public From row(String rowName) {
            return MachineBuilder.this.row(rowName);
        }

        /** See {@link MachineBuilder#build()}. */
        public Machine<S, F, E, X> build() {
            return MachineBuilder.this.build();
        }
    }

    private final class Draft {
        final String rowName;
        final Set<S> from = EnumSet.noneOf(initial.getDeclaringClass());
        final List<Guard<F, E>> guards = new ArrayList<>();
        final List<BiFunction<F, E, F>> updates = new ArrayList<>();
        final List<Emit<F, E, X>> emits = new ArrayList<>();

        @Nullable
        Class<? extends E> eventType;

        @Nullable
        S target;

        boolean finished;

        Draft(String rowName) {
            this.rowName = rowName;
        }

        Row<S, F, E, X> toRow() {
            if (from.isEmpty() || eventType == null || !finished) {
                throw invalid("row '" + rowName + "' needs from(a state), on(a type), and to(a state) or stay()");
            }
            return new Row<>(rowName, from, eventType, guards, target, updates, emits);
        }
    }
}
