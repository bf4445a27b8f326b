package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The mistakes among a table's rows and states that can be found without running it. */
final class TableFaults<S extends Enum<S>, F, E, X> {
    private final Machine<S, F, E, X> machine;
    private final List<String> faults = new ArrayList<>();

    private TableFaults(Machine<S, F, E, X> machine) {
        this.machine = machine;
    }

    static <S extends Enum<S>, F, E, X> List<String> of(Machine<S, F, E, X> machine) {
        TableFaults<S, F, E, X> search = new TableFaults<>(machine);
        for (int i = 0; i < machine.rows().size(); i++) {
            Row<S, F, E, X> row = machine.rows().get(i);
            search.sharedName(row, machine.rows().subList(0, i));
            search.leavesFinalState(row);
            row.sources().forEach(source -> search.hidden(row, source));
        }
        search.groupNames();
        machine.states().forEach(search::endlessLoop);
        search.unreachable();
        return search.faults;
    }

    private void sharedName(Row<S, F, E, X> row, List<Row<S, F, E, X>> earlier) {
        if (earlier.stream()
                .anyMatch(
                        other -> other.name().equals(row.name()) && !Collections.disjoint(other.from(), row.from()))) {
            faults.add("two rows are named '" + row + "'");
        }
    }

    private void groupNames() {
        Set<String> names = new HashSet<>();
        machine.nesting().all().forEach(state -> names.add(state.name()));
        machine.groups().stream()
                .filter(group -> !names.add(group.name()))
                .forEach(group -> faults.add("group '" + group + "' has the name of a state or of another group"));
    }

    private void leavesFinalState(Row<S, F, E, X> row) {
        for (S state : row.from()) {
            if (machine.finalStates().contains(state)
                    && row.target().map(machine.nesting()::landing).orElse(state) != state) {
                faults.add("row '" + row + "' leaves the final state " + state);
            }
        }
    }

    /** A parent's or a group's row may be overridden in some of the states that it covers, but not in all. */
    private void hidden(Row<S, F, E, X> row, Place<S> source) {
        for (Trigger trigger : each(row.trigger())) {
            List<Optional<Row<S, F, E, X>>> hiders = machine.nesting().leaves(source).stream()
                    .map(leaf -> hider(row, trigger, leaf))
                    .toList();
            if (hiders.stream().allMatch(Optional::isPresent)) {
                String behind = hiders.stream()
                        .flatMap(Optional::stream)
                        .distinct()
                        .map(TableFaults::describeHider)
                        .collect(Collectors.joining(" and "));
                String which = trigger.equals(row.trigger()) ? "" : " on " + trigger.label();
                faults.add("in " + source + ", row '" + row + "'" + which + " is hidden behind " + behind);
            }
        }
    }

    private static String describeHider(Row<?, ?, ?, ?> hider) {
        return hider.guards().isEmpty()
                ? "the unguarded '" + hider + "'"
                : "'" + hider + "', whose guards " + hider.guards() + " are all among its own";
    }

    private Optional<Row<S, F, E, X>> hider(Row<S, F, E, X> row, Trigger trigger, S leaf) {
        return machine.table.rows(leaf).stream()
                .map(FlatRow::row)
                .takeWhile(earlier -> !earlier.equals(row))
                .filter(earlier -> covers(earlier.trigger(), trigger))
                .filter(earlier -> earlier.conditions().stream()
                        .allMatch(guard -> row.conditions().stream().anyMatch(guard::isSameAs)))
                .findFirst();
    }

    private static List<Trigger> each(Trigger trigger) {
        return trigger instanceof Trigger.Constants constants
                ? constants.values().stream()
                        .<Trigger>map(value -> new Trigger.Constants(List.of(value)))
                        .toList()
                : List.of(trigger);
    }

    /** Whether the earlier row is tried whenever the later one would be. */
    private boolean covers(Trigger earlier, Trigger later) {
        boolean wider = earlier.eventType().isAssignableFrom(later.eventType());
        if (earlier instanceof Trigger.Constants all) {
            return later instanceof Trigger.Constants some && all.values().containsAll(some.values());
        }
        if (earlier instanceof Trigger.Reply first) {
            return wider
                    && later instanceof Trigger.Reply second
                    && first.request().name().equals(second.request().name());
        }
        if (earlier instanceof Trigger.After first) {
            return later instanceof Trigger.After second
                    && first.timer().name().equals(second.timer().name());
        }
        if (earlier instanceof Trigger.Type) {
            return wider && later.eventType() != Tick.class && !machine.chart.isNumberedReply(later.eventType());
        }
        return wider && earlier.getClass() == later.getClass();
    }

    /** Follows the eventless rows that are certain to be taken. */
    private void endlessLoop(S start) {
        List<String> rows = new ArrayList<>();
        S at = start;
        while (rows.size() < machine.states().size()) {
            List<FlatRow<S, F, E, X>> eventless = machine.table.rows(at).stream()
                    .filter(flat -> flat.row().trigger() instanceof Trigger.Eventless)
                    .toList();
            if (eventless.isEmpty() || !eventless.get(0).isInevitable()) {
                return;
            }
            rows.add("'" + eventless.get(0).row() + "'");
            at = eventless.get(0).to();
            if (at == start) {
                Collections.sort(rows);
                faults.add("it never settles once it takes the unguarded, eventless " + String.join(", ", rows));
                return;
            }
        }
    }

    private void unreachable() {
        Set<S> reached = machine.table.reachable(List.of(machine.initial()), flat -> true);
        machine.states().stream()
                .filter(state -> !reached.contains(state))
                .forEach(state -> faults.add("no row leads from " + machine.initial() + " to " + state));
    }
}
