package dev.sluice.fsm;

import java.util.List;

/** Lends a machine's own guards and actions to the libraries that it is compared with. */
public final class Insides {
    private Insides() {}

    public static <F, E> boolean holds(Row<?, F, E, ?> row, F facts, E event) {
        List<Guard<F, E>> guards = row.conditions();
        for (int i = 0; i < guards.size(); i++) {
            if (!guards.get(i).test(facts, event)) {
                return false;
            }
        }
        return true;
    }

    public static <S extends Enum<S>, F, E, X> Decision<S, F, X> take(Row<S, F, E, X> row, S state, F facts, E event) {
        return row.take(state, facts, event);
    }

    /** The same rows and guards, with no updates or effects. */
    public static <S extends Enum<S>, F, E, X> Machine<S, F, E, X> withoutActions(Machine<S, F, E, X> machine) {
        List<Row<S, F, E, X>> rows = machine.rows().stream()
                .map(row -> new Row<S, F, E, X>(
                        row.name(),
                        row.from(),
                        row.eventType(),
                        row.conditions(),
                        row.target().orElse(null),
                        List.of(),
                        List.of()))
                .toList();
        return new Machine<>(machine.name(), machine.initial(), machine.finalStates(), rows);
    }
}
