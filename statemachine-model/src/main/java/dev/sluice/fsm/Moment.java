package dev.sluice.fsm;

import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The time of one decision, which all its rows share, and the timers that they have started. */
final class Moment {
    final Instant now;
    private @Nullable Set<String> started;

    Moment(Instant now) {
        this.now = Objects.requireNonNull(now);
    }

    Tick tick() {
        return new Tick(now);
    }

    Waits starting(Timer<?> timer, Instant due, Waits waits) {
        if (started == null) {
            started = new HashSet<>();
        }
        Waits more = waits.starting(new Waits.Deadline(timer.name(), due), started);
        started.add(timer.name());
        return more;
    }
}
