package dev.sluice.fsm;

import java.time.Instant;

/** Stands in for the event where there is none: at the start, on a timer's row and on an eventless row. */
public final class Tick {
    /** For tools that run a machine at no particular time. Timers count from it, but no row may read it. */
    public static final Instant NO_TIME = Instant.parse("-1000000-01-01T00:00:00Z");

    private final Instant at;

    Tick(Instant at) {
        this.at = at;
    }

    /**
     * The time that the machine was given.
     *
     * @throws IllegalStateException if it was given none
     */
    public Instant at() {
        if (at.equals(NO_TIME)) {
            throw new IllegalStateException(
                    "a row reads the time, but there is none: call step(state, facts, event, now)."
                            + " In a check or a walk, give the environment a clock with now(world), or call ignoringTime()"
                            + " if the time decides nothing");
        }
        return at;
    }

    @Override
    public String toString() {
        return at.equals(NO_TIME) ? "tick" : "tick at " + at;
    }
}
