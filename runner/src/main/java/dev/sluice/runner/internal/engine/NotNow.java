package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.store.Outage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call didn't succeed, and should be made again later. */
final class NotNow extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    static final Duration LONGEST_DELAY = Duration.ofMinutes(2);

    /** After this many failures in a row, nobody should stand waiting for the next attempt. */
    static final int ATTEMPTS_WORTH_AWAITING = 4;

    private final @Nullable String outage;
    private final boolean waitsOnOutage;
    private final boolean timedOut;

    private NotNow(String message, @Nullable String outage, boolean waitsOnOutage, boolean timedOut) {
        super(message, null, false, false);
        this.outage = outage;
        this.waitsOnOutage = waitsOnOutage;
        this.timedOut = timedOut;
    }

    /** No call was made, because of this outage. */
    static NotNow during(Outage outage) {
        return new NotNow(outage.reason(), outage.subject(), true, false);
    }

    static NotNow after(Outage outage, boolean timedOut) {
        return new NotNow(outage.reason(), outage.subject(), outage.kind() == Outage.Kind.RATE_LIMITED, timedOut);
    }

    /** Nothing failed, but what was read can't be acted on yet. */
    static NotNow because(String reason) {
        return new NotNow(reason, null, false, false);
    }

    Optional<String> outage() {
        return Optional.ofNullable(outage);
    }

    /** A write may have been applied, or may yet be. */
    boolean timedOut() {
        return timedOut;
    }

    /** A wait that all calls share isn't held against the one that met it. */
    int attempts(int earlier) {
        return waitsOnOutage ? earlier : earlier + 1;
    }

    static Duration delay(int attempts) {
        return Collections.min(List.of(
                FIRST_DELAY.multipliedBy(1L << Math.min(Math.max(attempts - 1, 0), 10)), LONGEST_DELAY));
    }

    /** A time too far ahead was set by a clock that has since been put back. */
    static boolean isDue(Instant dueAt, Instant now) {
        return !now.isBefore(dueAt) || dueAt.isAfter(now.plus(LONGEST_DELAY));
    }
}
