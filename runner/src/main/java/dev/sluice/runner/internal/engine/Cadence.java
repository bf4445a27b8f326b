package dev.sluice.runner.internal.engine;

import java.time.Duration;
import java.time.Instant;

/** Says when something is next due. A clock that is put back makes it due at once, rather than never. */
final class Cadence {
    private final Duration interval;
    private Instant last = Instant.EPOCH;
    private boolean asked = true;

    Cadence(Duration interval) {
        this.interval = interval;
    }

    boolean isDue(Instant now) {
        return asked || now.isBefore(last) || !now.isBefore(last.plus(interval));
    }

    /** Whether it was asked for, as opposed to being due by the clock alone. */
    boolean isAsked() {
        return asked;
    }

    void ask() {
        asked = true;
    }

    void done(Instant now) {
        asked = false;
        last = now;
    }
}
