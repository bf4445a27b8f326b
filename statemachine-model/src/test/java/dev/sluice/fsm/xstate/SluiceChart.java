package dev.sluice.fsm.xstate;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import dev.sluice.fsm.xstate.Statechart.Action;
import dev.sluice.fsm.xstate.Statechart.Delay;
import dev.sluice.fsm.xstate.Statechart.On;
import dev.sluice.fsm.xstate.Statechart.Range;
import dev.sluice.fsm.xstate.Statechart.Row;
import dev.sluice.fsm.xstate.Statechart.State;
import dev.sluice.fsm.xstate.Statechart.Update;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Declares a chart to Sluice's builder. */
class SluiceChart<S extends Enum<S>> {
    // spotless:off
    enum Small { S0, S1, S2, S3 }
    enum Medium { S0, S1, S2, S3, S4, S5, S6, S7 }
    enum Large { S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11 }
    // spotless:on

    /** A machine has all the states of its enum, so a chart has one of these sizes. */
    static final List<Class<? extends Enum<?>>> ENUMS = List.of(Small.class, Medium.class, Large.class);

    /**
     * A machine's facts.
     *
     * @param left only for {@link RuledExits}
     */
    record Facts(List<Integer> counters, Waits waits, List<String> left) {
        Facts withCounters(List<Integer> changed) {
            return new Facts(changed, waits, left);
        }

        Facts withWaits(Waits changed) {
            return new Facts(counters, changed, left);
        }

        Facts withLeft(List<String> changed) {
            return new Facts(counters, waits, changed);
        }
    }

    sealed interface Effect {}

    record Said(List<String> lines) implements Effect {}

    record Asked(String request, long number, List<Integer> counters) implements Effect {}

    record Cancelled(String request, long number) implements Effect {}

    record Reply(long number) {}

    final Statechart chart;
    private final Class<S> type;
    private final Map<String, Timer<Facts>> timers = new HashMap<>();
    private final Map<String, Request<Facts, Reply, Effect>> requests = new HashMap<>();

    @SuppressWarnings("unchecked") // S stands for whichever enum has the chart's size.
    SluiceChart(Statechart chart) {
        this.chart = chart;
        this.type = (Class<S>) ENUMS.stream()
                .filter(states ->
                        states.getEnumConstants().length == chart.states().size())
                .findFirst()
                .orElseThrow();
    }

    /** The machine with these of the chart's rows. */
    Machine<S, Facts, Object, Effect> build(List<Row> rows) {
        MachineBuilder<S, Facts, Object, Effect> builder = Machine.builder("chart", constant(chart.initial()));
        builder.waitsIn(Facts::waits, Facts::withWaits);
        for (State state : chart.states()) {
            declareChildren(builder, state);
            declareEntry(builder, state);
            declareExit(builder, state);
        }
        rows.forEach(row -> declareRow(builder, row));
        return builder.build();
    }

    void declareExit(MachineBuilder<S, Facts, Object, Effect> builder, State state) {
        state.exit().forEach(action -> declare(builder.onExit(constant(state.name())), action));
    }

    void declareRowAction(MachineBuilder<S, Facts, Object, Effect>.Then<?> then, Action action) {
        declare(then, action);
    }

    final S constant(String state) {
        return Enum.valueOf(type, state);
    }

    private void declareChildren(MachineBuilder<S, Facts, Object, Effect> builder, State state) {
        List<String> children = state.children();
        if (!children.isEmpty()) {
            S[] others = Arrays.copyOf(type.getEnumConstants(), children.size() - 1);
            Arrays.setAll(others, i -> constant(children.get(i + 1)));
            builder.nest(constant(state.name()), constant(children.get(0)), others);
        }
    }

    private void declareEntry(MachineBuilder<S, Facts, Object, Effect> builder, State state) {
        String name = state.name();
        state.entry().forEach(action -> declare(builder.onEntry(constant(name)), action));
        for (Delay delay : state.timers()) {
            timers.put(delay.name(), timer(delay));
            builder.onEntry(constant(name)).start(timers.get(delay.name()));
        }
        if (state.asks()) {
            requests.put(
                    name,
                    Request.<Facts, Effect>of(name, (facts, number) -> new Asked(name, number, facts.counters()))
                            .cancelledBy((facts, number) -> new Cancelled(name, number))
                            .answeredBy(Reply.class, Reply::number));
            builder.onEntry(constant(name)).ask(requests.get(name));
        }
    }

    private static Timer<Facts> timer(Delay delay) {
        Duration least = Duration.ofMillis(delay.millis());
        return delay.plusCounter()
                ? Timer.of(
                        delay.name(), facts -> least.plusMillis(facts.counters().get(0)))
                : Timer.of(delay.name(), least);
    }

    private void declareRow(MachineBuilder<S, Facts, Object, Effect> builder, Row row) {
        List<S> sources = row.sources().stream().map(this::constant).toList();
        var when = trigger(builder.row(row.name()).from(sources), row.on());
        for (Range range : row.guards()) {
            when.when(Guard.<Facts>onFacts(range.toString(), facts -> range.holds(facts.counters())));
        }
        declareRowAction(row.target() == null ? when.stay() : when.to(constant(row.target())), row.action());
    }

    private MachineBuilder<S, Facts, Object, Effect>.When<?> trigger(
            MachineBuilder<S, Facts, Object, Effect>.On row, On on) {
        return switch (on.kind()) {
            case CONSTANTS ->
                row.on(
                        Event.named(on.events().get(0)),
                        on.events().stream().skip(1).map(Event::named).toArray(Event[]::new));
            case CLASS -> row.on(Event.classNamed(on.name()));
            case EVENTLESS -> row.eventless();
            case DELAY -> row.after(Duration.ofMillis(on.millis()));
            case TIMER -> row.after(timers.get(on.name()));
            case REPLY -> row.onReply(requests.get(on.name()));
        };
    }

    private void declare(MachineBuilder<S, Facts, Object, Effect>.Then<?> then, Action action) {
        for (Update update : action.updates()) {
            then.update((facts, event) -> facts.withCounters(update.apply(facts.counters())));
        }
        then.emit(Emit.<Facts, Effect>onFacts(
                action.name(), facts -> new Said(List.of(action.effect(facts.counters())))));
    }
}
