package dev.sluice.simulators.github;

import java.time.Instant;
import java.util.Optional;
import org.immutables.value.Value;

/** A place on the project. */
@Value.Immutable
interface Item {
    String id();

    /** ISSUE, PULL_REQUEST, DRAFT_ISSUE or REDACTED. */
    String type();

    /** The or pull request's number, or 0. */
    long number();

    double position();

    Instant updatedAt();

    Optional<String> status();

    Instant statusSetAt();

    Optional<String> priority();

    boolean archived();
}
