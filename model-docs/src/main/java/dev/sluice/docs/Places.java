package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Place;
import java.util.List;
import java.util.stream.Stream;

/** What diagrams and tables ask about a machine's states and groups. */
final class Places {
    private Places() {}

    /** The requests and timers that leaving the place cancels. */
    static <S extends Enum<S>> List<String> owned(Machine<S, ?, ?, ?> machine, Place<S> place) {
        return Stream.concat(
                        machine.requests().stream()
                                .filter(request -> machine.owners(request).contains(place))
                                .map(request -> "request " + request.name()),
                        machine.timers().stream()
                                .filter(timer -> machine.owners(timer).contains(place))
                                .map(timer -> "timer " + timer.name()))
                .toList();
    }

    /** Whether a row to its own state can differ from one that stays: there are children, effects or waits to enter. */
    static <S extends Enum<S>> boolean enteringMatters(Machine<S, ?, ?, ?> machine) {
        return machine.states().size() < machine.nesting().all().size()
                || !machine.groups().isEmpty()
                || machine.hasEntriesOrExits()
                || !machine.requests().isEmpty()
                || !machine.timers().isEmpty();
    }
}
