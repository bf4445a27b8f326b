package dev.sluice.fsm;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Stands in for the event where there is none: at the start, on a timer's row and on an eventless row. */
public final class Tick {
    private final @Nullable Instant at;

    Tick(@Nullable Instant at) {
        this.at = at;
    }

    /**
     * The time that the machine was given.
     *
     * @throws IllegalStateException if it was given none
     */
    public Instant at() {
        if (at == null) {
            throw new IllegalStateException("a row reads the time, so call step(state, facts, event, now)");
        }
        return at;
    }

    @Override
    public String toString() {
        return at == null ? "tick" : "tick at " + at;
    }
}
