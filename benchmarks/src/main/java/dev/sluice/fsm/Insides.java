package dev.sluice.fsm;

import java.util.List;
import java.util.function.BiFunction;

/** Lends a machine's own guards and actions to the libraries that it is compared with. */
public final class Insides {
    private Insides() {}

    public static <F> boolean holds(Row<?, F, ?, ?> row, F facts, Object event) {
        List<Guard<F, Object>> guards = row.conditions();
        for (int i = 0; i < guards.size(); i++) {
            if (!guards.get(i).test(facts, event)) {
                return false;
            }
        }
        return true;
    }

    /** Takes the row from that state. */
    public static <S extends Enum<S>, F, E, X> BiFunction<F, E, Decision<S, F, X>> action(
            Machine<S, F, E, X> machine, Row<S, F, E, X> row, S from) {
        FlatRow<S, F, E, X> flat =
                machine.table.rows(from).get(machine.rows(from).indexOf(row));
        return (facts, event) -> flat.take(machine.chart, facts, event, new Moment(Tick.NO_TIME));
    }

    /** The same rows and guards, with no updates or effects. */
    public static <S extends Enum<S>, F, E, X> Machine<S, F, E, X> withoutActions(Machine<S, F, E, X> machine) {
        return new Machine<>(machine.chart.withRows(machine.rows().stream()
                .map(row -> new Row<S, F, E, X>(
                        row.name(),
                        row.sources(),
                        row.from(),
                        row.trigger(),
                        row.conditions(),
                        row.target().orElse(null),
                        List.of()))
                .toList()));
    }
}
