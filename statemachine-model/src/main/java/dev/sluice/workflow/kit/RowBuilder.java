package dev.sluice.workflow.kit;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Tick;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A workflow's row that takes guards and needs its ending. Each ending also does what no row may forget, such as giving
 * up the slot or counting a job's cost.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <T> the event, or {@link Tick} if there is none
 */
public final class RowBuilder<S extends Enum<S>, F extends TicketFacts<F>, T> {
    public static final Guard<TicketFacts<?>, Object> IDLE =
            Guard.onFacts("awaiting nothing", facts -> facts.waits().requests().isEmpty());

    /**
     * A row that needs its trigger.
     *
     * @param <S> the states
     * @param <F> the facts
     */
    public static final class On<S extends Enum<S>, F extends TicketFacts<F>> {
        private final WorkflowBuilder<S, F> w;
        private final String name;
        private final Set<S> from;

        On(WorkflowBuilder<S, F> w, String name, Set<S> from) {
            this.w = w;
            this.name = name;
            this.from = from;
        }

        public <T extends Event> RowBuilder<S, F, T> on(Class<T> type) {
            return new RowBuilder<>(this, row().on(type));
        }

        /** An operator's order. */
        public RowBuilder<S, F, Commanded> on(Command command) {
            String says = "operator says " + command.name().toLowerCase(Locale.ROOT);
            return on(Commanded.class).when(Guard.of(says, (facts, order) -> order.command() == command));
        }

        /** One kind of reply to the request, while that is open. */
        public <R extends Event, T extends R> RowBuilder<S, F, T> onReply(Request<?, R, ?> request, Class<T> kind) {
            return new RowBuilder<>(this, row().onReply(request, kind));
        }

        /** As soon as the guards hold. */
        public RowBuilder<S, F, Tick> eventless() {
            return new RowBuilder<>(this, row().eventless());
        }

        /** This long after the state was entered, unless it has been left. */
        public RowBuilder<S, F, Tick> after(Duration delay) {
            return new RowBuilder<>(this, row().after(delay));
        }

        private MachineBuilder<S, F, Event, Effect>.On row() {
            return w.machine.row(name).from(from);
        }
    }

    private final WorkflowBuilder<S, F> w;
    private final On<S, F> row;
    private final MachineBuilder<S, F, Event, Effect>.When<T> when;
    private final List<BiFunction<F, ? super T, F>> first = new ArrayList<>();
    private final List<BiFunction<F, ? super T, F>> last = new ArrayList<>();
    private boolean cardIsPlaced;

    private RowBuilder(On<S, F> row, MachineBuilder<S, F, Event, Effect>.When<T> when) {
        this.w = row.w;
        this.row = row;
        this.when = when;
    }

    /** The time of a row's event or tick. */
    public static Instant timeOf(Object cause) {
        return cause instanceof Event event ? event.at() : ((Tick) cause).at();
    }

    /** Holds while the request is open. */
    public static Guard<TicketFacts<?>, Object> awaiting(Request<?, ?, ?> request) {
        return Guard.onFacts("awaiting " + request, facts -> facts.waits().has(request));
    }

    /** A setback for this reason, whose detail is the event. */
    public static BiFunction<Object, Event, Setback> because(String reason) {
        return (facts, event) -> new Setback(reason, event.summary());
    }

    @SafeVarargs
    public final RowBuilder<S, F, T> when(Guard<? super F, ? super T>... guards) {
        when.when(guards);
        return this;
    }

    /** The row leaves and enters nothing. */
    public MachineBuilder<S, F, Event, Effect>.Then<T> stay() {
        return withUpdates(when.stay());
    }

    /** The row enters the state, which ends whatever was awaited. After {@link CardPart#follow}, the card goes along. */
    public MachineBuilder<S, F, Event, Effect>.Then<T> to(S target) {
        if (target == w.deadEnd().state()) {
            return fails((facts, cause) -> Setback.of("Its workflow stopped at \"" + row.name + "\"."));
        }
        var then = enter(target);
        Column column = w.meaning(target).column();
        if (!cardIsPlaced
                && column != Column.UNMAPPED
                && row.from.stream().anyMatch(from -> w.meaning(from).column() != column)) {
            w.last(() -> w.cards.bringAlong(then, column));
        }
        return then;
    }

    /** The row enters the state, and moves the card to that state's column. */
    public MachineBuilder<S, F, Event, Effect>.Then<T> moveTo(S target) {
        return cardIsPlaced().to(target).emit(CardPart.move(w.meaning(target).column()));
    }

    /** The ticket can't go on, and a person is told why. */
    public MachineBuilder<S, F, Event, Effect>.Then<T> fails(String reason) {
        w.stories.suggest(row.name, Prose.sentence(reason) + " The ticket needs a person.");
        return fails((facts, cause) -> Setback.of(reason));
    }

    public MachineBuilder<S, F, Event, Effect>.Then<T> fails(BiFunction<? super F, ? super T, Setback> why) {
        var then = failsWithoutAlerts(why);
        w.deadEnd().alerts().forEach(alert -> then.emit(alert));
        return then;
    }

    /** For a failure that another ticket has already reported. */
    public MachineBuilder<S, F, Event, Effect>.Then<T> failsWithoutAlerts(
            BiFunction<? super F, ? super T, Setback> why) {
        return enter(w.deadEnd().state())
                .update((facts, cause) -> facts.withSetback(Optional.of(why.apply(facts, cause))))
                .update(w.deadEnd().update());
    }

    String name() {
        return row.name;
    }

    Set<S> from() {
        return row.from;
    }

    /** The row follows a person's move, or makes one itself. */
    RowBuilder<S, F, T> cardIsPlaced() {
        cardIsPlaced = true;
        return this;
    }

    /** An update that comes before the row's own. */
    RowBuilder<S, F, T> first(BiFunction<F, ? super T, F> update) {
        first.add(update);
        return this;
    }

    /** An update that comes after the row's own. */
    RowBuilder<S, F, T> last(BiFunction<F, ? super T, F> update) {
        last.add(update);
        return this;
    }

    private MachineBuilder<S, F, Event, Effect>.Then<T> enter(S target) {
        boolean keepsSlot = w.keepSlot.contains(target);
        boolean fails = target == w.deadEnd().state();
        return withUpdates(when.to(target))
                .update((facts, cause) -> facts.withHoldsSlot(keepsSlot && facts.holdsSlot())
                        .withEscalation(Optional.empty())
                        .withJobFailed(false)
                        .withTaskState(fails ? facts.taskState() : Optional.empty()));
    }

    private MachineBuilder<S, F, Event, Effect>.Then<T> withUpdates(MachineBuilder<S, F, Event, Effect>.Then<T> then) {
        first.forEach(then::update);
        w.last(() -> last.forEach(then::update));
        return then;
    }
}
