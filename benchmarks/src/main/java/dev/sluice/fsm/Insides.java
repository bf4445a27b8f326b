package dev.sluice.fsm;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Lends a machine's own guards and actions to the libraries that it is compared with. */
public final class Insides {
    private Insides() {}

    /** One row in one state. Its guards include the test that a reply is awaited. */
    public static final class Line<S extends Enum<S>, F, E, X> {
        public final S from;
        public final S to;
        public final Class<?> eventType;
        private final Chart<S, F, E, X> chart;
        private final FlatRow<S, F, E, X> flat;

        private Line(Chart<S, F, E, X> chart, FlatRow<S, F, E, X> flat) {
            this.from = flat.from();
            this.to = flat.to();
            this.eventType = flat.row().eventType();
            this.chart = chart;
            this.flat = flat;
        }

        public boolean holds(F facts, Object cause) {
            List<Guard<F, Object>> guards = flat.conditions();
            for (int i = 0; i < guards.size(); i++) {
                if (!guards.get(i).test(facts, cause)) {
                    return false;
                }
            }
            return true;
        }

        public Decision.Taken<S, F, X> take(F facts, Object cause, Instant now) {
            return flat.take(chart, facts, cause, new Moment(now));
        }
    }

    /** The flat table, in order. Timers' rows are left out, so every row on a {@link Tick} is eventless. */
    public static <S extends Enum<S>, F, E, X> List<Line<S, F, E, X>> lines(Machine<S, F, E, X> machine) {
        return machine.states().stream()
                .flatMap(state -> machine.table.rows(state).stream())
                .filter(flat -> !(flat.row().trigger() instanceof Trigger.After))
                .map(flat -> new Line<>(machine.chart, flat))
                .toList();
    }

    public static Tick tick(Instant now) {
        return new Tick(now);
    }

    /** The same guards, with no updates or effects. Eventless rows would then never settle, so they are left out. */
    public static <S extends Enum<S>, F, E, X> Machine<S, F, E, X> withoutActions(Machine<S, F, E, X> machine) {
        List<Row<S, F, E, X>> rows = lines(machine).stream()
                .filter(line -> line.eventType != Tick.class)
                .map(line -> new Row<S, F, E, X>(
                        line.flat.row().name(),
                        List.of(new Place.State<>(line.from)),
                        Set.of(line.from),
                        new Trigger.Type(line.eventType),
                        line.flat.conditions(),
                        line.flat.row().target().orElse(null),
                        List.of()))
                .toList();
        Chart<S, F, E, X> all = machine.chart;
        return new Machine<>(
                new Chart<>(all.name, all.initial, all.finalStates, all.nesting, rows, List.of(), List.of(), null),
                null);
    }
}
