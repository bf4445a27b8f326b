package dev.sluice.runner.internal.engine.service;

import dev.sluice.runner.internal.store.Outage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call didn't succeed, and should be made again later. */
public final class RetryLater extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    public static final Duration LONGEST_DELAY = Duration.ofMinutes(2);

    /** After this many failures in a row, a sweep no longer waits for the next attempt. */
    public static final int ATTEMPTS_WORTH_AWAITING = 4;

    private final @Nullable String outage;
    private final boolean waitsOnOutage;
    private final boolean timedOut;

    private RetryLater(String message, @Nullable String outage, boolean waitsOnOutage, boolean timedOut) {
        super(message, null, false, false);
        this.outage = outage;
        this.waitsOnOutage = waitsOnOutage;
        this.timedOut = timedOut;
    }

    /** No call was made, because of this outage. */
    static RetryLater during(Outage outage) {
        return new RetryLater(outage.reason(), outage.subject(), true, false);
    }

    public static RetryLater after(Outage outage, boolean timedOut) {
        return new RetryLater(outage.reason(), outage.subject(), outage.kind() == Outage.Kind.RATE_LIMITED, timedOut);
    }

    /** Nothing failed, but what was read can't be acted on yet. */
    public static RetryLater because(String reason) {
        return new RetryLater(reason, null, false, false);
    }

    /** There was no room for the work. That is no failure of its own, so its delay doesn't grow. */
    public static RetryLater forRoom(String reason) {
        return new RetryLater(reason, null, true, false);
    }

    public Optional<String> outage() {
        return Optional.ofNullable(outage);
    }

    /** Whether the call timed out, so that its write may have been applied, or may yet be. */
    public boolean timedOut() {
        return timedOut;
    }

    /** The failed attempts so far. A rate limit delays every call, so it doesn't count as this call's failure. */
    public int attempts(int earlier) {
        return waitsOnOutage ? earlier : earlier + 1;
    }

    public static Duration delay(int attempts) {
        return Collections.min(List.of(
                FIRST_DELAY.multipliedBy(1L << Math.min(Math.max(attempts - 1, 0), 10)), LONGEST_DELAY));
    }

    /** Whether a retry is due. A time further off than the longest delay counts as due, since the clock must have been put back. */
    public static boolean isDue(Instant dueAt, Instant now) {
        return !now.isBefore(dueAt) || dueAt.isAfter(now.plus(LONGEST_DELAY));
    }

    /** Whether nothing blocks a call, or only a rate limit that is short enough to wait for. */
    public static boolean endsSoon(Optional<Outage> block, Instant now) {
        return block.map(outage -> outage.kind() == Outage.Kind.RATE_LIMITED
                        && !outage.until().isAfter(now.plus(LONGEST_DELAY)))
                .orElse(true);
    }
}
