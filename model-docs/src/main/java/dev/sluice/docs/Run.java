package dev.sluice.docs;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a machine for one cell of a grid, on a clock of its own, and keeps each row that is taken. */
final class Run<S extends Enum<S>, F, E> {
    private static final int MOST_FIRINGS = 1000;

    private final Machine<S, F, E, ?> machine;
    private final List<Decision.Taken<S, F, ?>> hops = new ArrayList<>();
    private S state;
    private F facts;
    private @Nullable Instant now;

    Run(Machine<S, F, E, ?> machine, S state, F facts, @Nullable Instant now) {
        this.machine = machine;
        this.state = state;
        this.facts = facts;
        this.now = now;
    }

    List<Decision.Taken<S, F, ?>> hops() {
        return hops;
    }

    void send(Function<F, List<E>> events) {
        fireOverdue();
        for (E event : events.apply(facts)) {
            take(now == null ? machine.step(state, facts, event) : machine.step(state, facts, event, now));
            fireOverdue();
        }
    }

    void pass(Duration time) {
        passUntil(time().plus(time));
    }

    void passUntil(Timer<F> timer) {
        machine.waits(facts).deadline(timer).ifPresent(this::passUntil);
    }

    private void fireOverdue() {
        if (now != null) {
            passUntil(now);
        }
    }

    private void passUntil(Instant time) {
        Instant end = notBeforeNow(time);
        for (int firings = 0; dueBy(end).isPresent(); firings++) {
            if (firings == MOST_FIRINGS) {
                throw new IllegalStateException("machine '" + machine + "' fires over " + MOST_FIRINGS
                        + " timers in one wait of a grid, the last of them in " + state.name());
            }
            now = notBeforeNow(dueBy(end).orElseThrow());
            take(machine.wake(state, facts, now).orElseThrow());
        }
        now = end;
    }

    private Optional<Instant> dueBy(Instant end) {
        return machine.wakeAt(facts).filter(due -> !due.isAfter(end));
    }

    private Instant notBeforeNow(Instant time) {
        return time.isBefore(time()) ? time() : time;
    }

    private Instant time() {
        return Objects.requireNonNull(now);
    }

    private void take(Decision<S, F, ?> decision) {
        if (decision instanceof Decision.Taken<S, F, ?> taken) {
            hops.addAll(taken.hops());
            state = taken.state();
            facts = taken.facts();
        }
    }
}
