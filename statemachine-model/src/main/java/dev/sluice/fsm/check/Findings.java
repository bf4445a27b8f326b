package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.Trigger;
import dev.sluice.fsm.internal.RowNames;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is kept of every step that is played, whatever the properties: the rows taken, and the first exception. */
final class Findings<S extends Enum<S>, F, E, X> {
    private final Machine<S, F, E, X> machine;

    /** A state and a name identify a row, and cost less than looking it up on every step. */
    private final Map<S, Set<String>> fired;

    private final Set<String> asked = new HashSet<>();
    private @Nullable Trace thrown;

    Findings(Machine<S, F, E, X> machine) {
        this.machine = machine;
        this.fired = new EnumMap<>(machine.initial().getDeclaringClass());
    }

    /** Returns whether some row hadn't been taken in its state before. */
    boolean played(Step<S, F, E, X, ?> step) {
        boolean news = false;
        if (step.decision().orElse(null) instanceof Decision.Taken<S, F, X> taken) {
            taken.asked().forEach(asking -> asked.add(asking.request()));
        }
        for (Decision.Taken<S, F, X> hop : step.hops()) {
            news |= fired.computeIfAbsent(hop.from(), state -> new HashSet<>()).add(hop.row());
        }
        return news;
    }

    /** Returns whether it is the first exception. */
    boolean threw(Supplier<Trace> trace) {
        if (thrown != null) {
            return false;
        }
        thrown = trace.get();
        return true;
    }

    Optional<Trace> thrown() {
        return Optional.ofNullable(thrown);
    }

    List<String> unfiredRows() {
        return machine.rows().stream()
                .filter(row -> !hasFired(row))
                .map(row -> RowNames.distinct(machine, row))
                .toList();
    }

    boolean leftUnanswered(String request) {
        return asked.contains(request)
                && machine.rows().stream()
                        .noneMatch(row -> row.trigger() instanceof Trigger.Reply reply
                                && reply.request().name().equals(request)
                                && hasFired(row));
    }

    private boolean hasFired(Row<S, F, E, X> row) {
        return row.from().stream()
                .anyMatch(state -> fired.getOrDefault(state, Set.of()).contains(row.name()));
    }
}
