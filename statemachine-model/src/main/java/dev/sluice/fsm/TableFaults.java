package dev.sluice.fsm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The mistakes that can be found in a table without running it. */
final class TableFaults {
    private TableFaults() {}

    static <S extends Enum<S>> List<String> of(Machine<S, ?, ?, ?> machine) {
        List<String> faults = new ArrayList<>();
        Set<String> names = new HashSet<>();
        List<Row<S, ?, ?, ?>> earlier = new ArrayList<>();
        for (Row<S, ?, ?, ?> row : machine.rows()) {
            if (!names.add(row.name())) {
                faults.add("two rows are named '" + row + "'");
            }
            for (S state : row.from()) {
                if (machine.finalStates().contains(state) && row.target().orElse(state) != state) {
                    faults.add("row '" + row + "' leaves the final state " + state);
                }
                earlier.stream()
                        .filter(other -> hides(other, row, state))
                        .findFirst()
                        .ifPresent(other -> faults.add(
                                "in " + state + ", row '" + row + "' is hidden behind the unguarded '" + other + "'"));
            }
            earlier.add(row);
        }
        Set<S> reachable = reachable(machine);
        machine.states().stream()
                .filter(state -> !reachable.contains(state))
                .forEach(state -> faults.add("no row leads from " + machine.initial() + " to " + state));
        return faults;
    }

    private static <S extends Enum<S>> boolean hides(Row<S, ?, ?, ?> earlier, Row<S, ?, ?, ?> later, S state) {
        return earlier.guards().isEmpty()
                && earlier.from().contains(state)
                && earlier.eventType().isAssignableFrom(later.eventType());
    }

    private static <S extends Enum<S>> Set<S> reachable(Machine<S, ?, ?, ?> machine) {
        Set<S> reached = EnumSet.of(machine.initial());
        Deque<S> frontier = new ArrayDeque<>(reached);
        while (!frontier.isEmpty()) {
            S state = frontier.remove();
            for (Row<S, ?, ?, ?> row : machine.rows()) {
                if (row.from().contains(state)) {
                    row.target().filter(reached::add).ifPresent(frontier::add);
                }
            }
        }
        return reached;
    }
}
