package dev.sluice.runner.internal.dashboard;

import java.time.Instant;
import java.util.Optional;

/** What every page shows around its content. */
record Frame(Instant now, boolean paused, Optional<String> fault, long needingPerson) {
    static Frame of(Snapshot snapshot, Instant now) {
        return new Frame(
                now,
                snapshot.paused(),
                snapshot.fault(),
                snapshot.tiles().stream().filter(View.Group.PERSON::has).count());
    }
}
