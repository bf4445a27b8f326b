package dev.sluice.fsm.internal;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Place;
import dev.sluice.fsm.Row;
import java.util.stream.Collectors;

/** Tells apart rows that share a name. */
public final class RowNames {
    private RowNames() {}

    /** The row's name, followed by its sources if another row has that name too. */
    public static String distinct(Machine<?, ?, ?, ?> machine, Row<?, ?, ?, ?> row) {
        long namesakes = machine.rows().stream()
                .filter(other -> other.name().equals(row.name()))
                .count();
        return namesakes == 1
                ? row.name()
                : row.sources().stream().map(Place::name).collect(Collectors.joining(", ", row.name() + " (in ", ")"));
    }
}
