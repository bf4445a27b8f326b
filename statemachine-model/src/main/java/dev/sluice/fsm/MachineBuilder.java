package dev.sluice.fsm;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares a machine as one chain: first what is true of its states, then entries, exits, parts and rows, such as {@code
 * row(name).from(states).on(type).when(guards).to(state).update(f).emit(x)}.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 */
public final class MachineBuilder<S extends Enum<S>, F, E, X> {
    private final String name;
    private final S initial;
    private final List<Place<S>> finalStates = new ArrayList<>();
    private final List<RowDraft<S, F, X>> rows = new ArrayList<>();
    private final List<EntryOrExit<S, F, X>> entriesAndExits = new ArrayList<>();
    private final List<Chart.Claim<S>> claims = new ArrayList<>();
    private Nesting<S> nesting;
    private @Nullable Field<F, Waits> waitsField;
    private @Nullable Function<? super E, Instant> eventTime;

    MachineBuilder(String name, S initial) {
        this.name = Objects.requireNonNull(name);
        this.initial = initial;
        this.nesting = new Nesting<>(initial.getDeclaringClass());
    }

    /** Declares states that no row may leave. */
    @SafeVarargs
    public final MachineBuilder<S, F, E, X> finalStates(S... states) {
        Stream.of(states).map(Place.State::new).forEach(finalStates::add);
        return this;
    }

    /** Puts states inside a parent. A row to the parent ends in its initial child, and a row from it applies in each. */
    @SafeVarargs
    public final MachineBuilder<S, F, E, X> nest(S parent, S initialChild, S... otherChildren) {
        return nest(
                parent,
                Stream.concat(Stream.of(initialChild), Stream.of(otherChildren)).toList());
    }

    /** Names the field of the facts that holds the open requests and the deadlines. A machine with either needs one. */
    public MachineBuilder<S, F, E, X> waitsIn(Function<? super F, Waits> field, BiFunction<F, Waits, F> withField) {
        return waitsIn(new Field<>(field, withField));
    }

    /** Says that each event carries its own time. A step then takes place at that time, and needs no other. */
    public MachineBuilder<S, F, E, X> timedBy(Function<? super E, Instant> time) {
        eventTime = Objects.requireNonNull(time);
        return this;
    }

    /**
     * Lets requests and timers last until this state is left. By default the owner is the place that their beginning
     * names: the row's target, the source of a row that stays, or the place that is entered.
     */
    public MachineBuilder<S, F, E, X> owner(S state, Wait... owned) {
        return owner(new Place.State<>(state), owned);
    }

    /** Lets requests and timers last until this group is left. */
    public MachineBuilder<S, F, E, X> owner(Place<S> group, Wait... owned) {
        Stream.of(owned).forEach(wait -> claims.add(new Chart.Claim<>(group, wait)));
        return this;
    }

    /** Starts what is done whenever the state is entered, after the row's own effects. */
    public Then<Object> onEntry(S state) {
        return onEntry(new Place.State<>(state));
    }

    /** Starts what is done whenever the group is entered from outside. */
    public Then<Object> onEntry(Place<S> group) {
        return crossing(group, true);
    }

    /** Starts what is done whenever the state is left, before the row's own updates. */
    public Then<Object> onExit(S state) {
        return onExit(new Place.State<>(state));
    }

    /** Starts what is done whenever the group is left. */
    public Then<Object> onExit(Place<S> group) {
        return crossing(group, false);
    }

    /** Adds here what the part declares. Its guards, updates and effects see only this field of the facts. */
    public <P> MachineBuilder<S, F, E, X> part(
            Part<S, P, E, X> part, Function<? super F, P> field, BiFunction<F, P, F> withField) {
        Field<F, P> own = new Field<>(field, withField);
        MachineBuilder<S, P, E, X> declared = new MachineBuilder<>(name, initial);
        part.addTo(declared);
        declared.rows.forEach(row -> rows.add(row.over(own)));
        declared.entriesAndExits.forEach(crossing -> entriesAndExits.add(crossing.over(own)));
        finalStates.addAll(declared.finalStates);
        claims.addAll(declared.claims);
        for (S state : nesting.all()) {
            if (!declared.nesting.children(state).isEmpty()) {
                nest(state, declared.nesting.children(state));
            }
        }
        return declared.waitsField == null ? this : waitsIn(declared.waitsField.over(own));
    }

    /** Starts the next row. */
    public From row(String rowName) {
        RowDraft<S, F, X> row = new RowDraft<>(Objects.requireNonNull(rowName));
        rows.add(row);
        return new From(row);
    }

    /**
     * Expands the declarations into a flat table, checks it and returns the machine.
     *
     * @throws IllegalStateException listing each mistake that can be found without running it
     */
    public Machine<S, F, E, X> build() {
        List<Row<S, F, E, X>> finished;
        try {
            finished = rows.stream().map(row -> row.<E>toRow(nesting, rows)).toList();
        } catch (IllegalArgumentException unfinished) {
            throw invalid(unfinished.getMessage());
        }
        Machine<S, F, E, X> machine = new Machine<>(
                new Chart<>(
                        name,
                        initial,
                        nesting.leaves(finalStates),
                        nesting,
                        finished,
                        entriesAndExits.stream().map(EntryOrExit::frozen).toList(),
                        List.copyOf(claims),
                        waitsField),
                eventTime);
        List<String> faults = Stream.concat(TableFaults.of(machine).stream(), WaitFaults.of(machine).stream())
                .distinct()
                .toList();
        if (!faults.isEmpty()) {
            throw invalid(String.join("; ", faults));
        }
        return machine;
    }

    private MachineBuilder<S, F, E, X> nest(S parent, List<S> children) {
        try {
            nesting = nesting.with(parent, children);
        } catch (IllegalArgumentException noTree) {
            throw invalid(noTree.getMessage());
        }
        return this;
    }

    private MachineBuilder<S, F, E, X> waitsIn(Field<F, Waits> field) {
        if (waitsField != null) {
            throw invalid("waitsIn is declared twice, but one field holds the waits of all parts");
        }
        waitsField = field;
        return this;
    }

    private Then<Object> crossing(Place<S> place, boolean onEntry) {
        EntryOrExit<S, F, X> crossing = new EntryOrExit<>(Objects.requireNonNull(place), onEntry, new ArrayList<>());
        entriesAndExits.add(crossing);
        return new Then<>(crossing.deeds());
    }

    private IllegalStateException invalid(@Nullable String faults) {
        return new IllegalStateException("machine '" + name + "' is invalid: " + faults);
    }

    /** A row that needs its states. */
    public final class From {
        private final RowDraft<S, F, X> row;

        private From(RowDraft<S, F, X> row) {
            this.row = row;
        }

        @SafeVarargs
        public final On from(S... states) {
            return from(Arrays.asList(states));
        }

        public On from(Collection<S> states) {
            states.stream().sorted().map(Place.State::new).forEach(row.sources::add);
            return new On(row);
        }

        @SafeVarargs
        public final On from(Group<S> group, Group<S>... others) {
            row.sources.add(group);
            row.sources.addAll(List.of(others));
            return new On(row);
        }
    }

    /** A row that needs its trigger. The rest of the row sees the event as the trigger's type. */
    public final class On {
        private final RowDraft<S, F, X> row;

        private On(RowDraft<S, F, X> row) {
            this.row = row;
        }

        /** An event of this type or a subtype, unless it is a reply that quotes a number. */
        public <T extends E> When<T> on(Class<T> eventType) {
            return when(new Trigger.Type(Objects.requireNonNull(eventType)));
        }

        /** An event that equals one of these, such as an enum's constant. */
        @SafeVarargs
        public final <T extends E> When<T> on(T constant, T... others) {
            List<T> constants =
                    Stream.concat(Stream.of(constant), Stream.of(others)).toList();
            if (constants.stream().anyMatch(Class.class::isInstance)) {
                throw invalid("row '" + row.name + "' is on several classes; give each a row, or use their supertype");
            }
            return when(new Trigger.Constants(constants));
        }

        /** The reply to the request, while that is open. Taking the row ends the request. */
        public <R extends E> When<R> onReply(Request<?, R, ?> request) {
            return onReply(request, request.replyType());
        }

        /** One kind of reply to the request. */
        public <R extends E, T extends R> When<T> onReply(Request<?, R, ?> request, Class<T> kind) {
            return when(new Trigger.Reply(request, kind));
        }

        /** A reply that no open request awaits, which would otherwise be refused. */
        public <T extends E> When<T> onStale(Class<T> replyType) {
            return when(new Trigger.Stale(replyType));
        }

        /**
         * This long after the source was entered, unless it has been left. Rows with the same sources and delay share a
         * timer, which is stored under the first one's name.
         */
        public When<Tick> after(Duration delay) {
            return after(Timer.ofRow(row.name, delay));
        }

        /** When the timer, which a row or an entry starts, is due. */
        public When<Tick> after(Timer<?> timer) {
            return when(new Trigger.After(Objects.requireNonNull(timer)));
        }

        /** As soon as the guards hold, within the decision that made them hold. */
        public When<Tick> eventless() {
            return when(new Trigger.Eventless());
        }

        private <T> When<T> when(Trigger trigger) {
            row.trigger = trigger;
            return new When<>(row);
        }
    }

    /** A row that takes guards and needs its target. */
    public final class When<T> {
        private final RowDraft<S, F, X> row;

        private When(RowDraft<S, F, X> row) {
            this.row = row;
        }

        /** Adds guards, which are tried in order until one doesn't hold. */
        @SafeVarargs
        @SuppressWarnings("unchecked") // The row is only ever given events of type T.
        public final When<T> when(Guard<? super F, ? super T>... guards) {
            for (Guard<? super F, ? super T> guard : guards) {
                row.guards.add((Guard<F, Object>) guard);
            }
            return this;
        }

        /** The row enters the state. If the machine is in it already, it leaves it first. */
        public Then<T> to(S state) {
            row.target = Objects.requireNonNull(state);
            return stay();
        }

        /** The row leaves and enters nothing. */
        public Then<T> stay() {
            row.finished = true;
            return new Then<>(row.deeds);
        }
    }

    /** A complete row, entry or exit, which takes updates and effects. */
    public final class Then<T> {
        private final List<Deed<F, X>> deeds;

        private Then(List<Deed<F, X>> deeds) {
            this.deeds = deeds;
        }

        /** Adds a pure change to the facts. Updates apply in order, all before any effect declared with them is made. */
        @SuppressWarnings("unchecked") // The row is only ever given events of type T.
        public Then<T> update(BiFunction<F, ? super T, F> update) {
            return then(new Deed.Update<>((BiFunction<F, Object, F>) update));
        }

        @SafeVarargs
        @SuppressWarnings("unchecked") // The row is only ever given events of type T.
        public final Then<T> emit(Emit<F, ? super T, ? extends X>... emits) {
            for (Emit<F, ? super T, ? extends X> emit : emits) {
                Emit<F, Object, X> any = (Emit<F, Object, X>) emit;
                deeds.add(any.request == null ? new Deed.Send<>(any) : new Deed.Ask<>(any.request, any));
            }
            return this;
        }

        /** Emits the request with a new number. An asking of it that is still open is cancelled first. */
        @SuppressWarnings("unchecked") // A request only reads facts and only makes effects.
        public Then<T> ask(Request<? super F, ? extends E, ? extends X> request) {
            return then(new Deed.Ask<>((Request<F, ?, X>) request, null));
        }

        /** Starts the timer, or starts it again. */
        @SuppressWarnings("unchecked") // A timer only reads facts.
        public Then<T> start(Timer<? super F> timer) {
            return then(new Deed.Start<>((Timer<F>) timer, null));
        }

        /** Starts a timer that was made with {@link Timer#named}, to be due at this time. The function must be pure. */
        @SuppressWarnings("unchecked") // A timer only reads facts, and the row is only ever given events of type T.
        public Then<T> start(Timer<? super F> timer, BiFunction<F, ? super T, Instant> deadline) {
            return then(new Deed.Start<>((Timer<F>) timer, (BiFunction<F, Object, Instant>) deadline));
        }

        /** Cancels the request or the timer, if it is open or running. */
        public Then<T> cancel(Wait wait) {
            return then(new Deed.Cancel<>(wait, false));
        }

        /** Starts the next row. */
        public From row(String rowName) {
            return MachineBuilder.this.row(rowName);
        }

        /** See {@link MachineBuilder#onEntry(Enum)}. */
        public Then<Object> onEntry(S state) {
            return MachineBuilder.this.onEntry(state);
        }

        /** See {@link MachineBuilder#onEntry(Place)}. */
        public Then<Object> onEntry(Place<S> group) {
            return MachineBuilder.this.onEntry(group);
        }

        /** See {@link MachineBuilder#onExit(Enum)}. */
        public Then<Object> onExit(S state) {
            return MachineBuilder.this.onExit(state);
        }

        /** See {@link MachineBuilder#onExit(Place)}. */
        public Then<Object> onExit(Place<S> group) {
            return MachineBuilder.this.onExit(group);
        }

        /** See {@link MachineBuilder#part}. */
        public <P> MachineBuilder<S, F, E, X> part(
                Part<S, P, E, X> part, Function<? super F, P> field, BiFunction<F, P, F> withField) {
            return MachineBuilder.this.part(part, field, withField);
        }

        /** See {@link MachineBuilder#build()}. */
        public Machine<S, F, E, X> build() {
            return MachineBuilder.this.build();
        }

        private Then<T> then(Deed<F, X> deed) {
            deeds.add(deed);
            return this;
        }
    }
}
