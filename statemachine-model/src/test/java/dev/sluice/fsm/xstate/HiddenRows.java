package dev.sluice.fsm.xstate;

import dev.sluice.fsm.xstate.Statechart.Kind;
import dev.sluice.fsm.xstate.Statechart.On;
import dev.sluice.fsm.xstate.Statechart.Row;
import java.util.List;
import java.util.stream.Stream;

/** Drops what build() calls hidden. XState still has it, so the two agree only if it really could never be taken. */
final class HiddenRows {
    private HiddenRows() {}

    /** A row that is hidden for some of its sources or constants becomes one row for each source that is left. */
    static List<Row> without(List<Row> rows, String faults) {
        return rows.stream()
                .flatMap(row -> faults.contains(", row '" + row.name() + "' ")
                        ? row.sources().stream().flatMap(source -> remainder(row, source, faults))
                        : Stream.of(row))
                .toList();
    }

    private static Stream<Row> remainder(Row row, String source, String faults) {
        String subject = "in " + source + ", row '" + row.name() + "'";
        List<String> events = row.on().events().stream()
                .filter(event -> !faults.contains(subject + " on " + event + " is hidden"))
                .toList();
        boolean constants = row.on().kind() == Kind.CONSTANTS;
        if (faults.contains(subject + " is hidden") || (constants && events.isEmpty())) {
            return Stream.empty();
        }
        On on = constants ? On.constants(events) : row.on();
        return Stream.of(
                new Row(row.name() + " in " + source, List.of(source), on, row.guards(), row.target(), row.action()));
    }
}
