package dev.sluice.runner.internal.engine.observe;

import java.time.Duration;
import java.time.Instant;

/** Says when a poll or a chore is next due. A clock that is put back makes it due at once, rather than never. */
public final class PollTimer {
    /** The least time between polls that webhooks cause, once {@link #AT_ONCE} of them have been made at once. */
    static final Duration GAP = Duration.ofSeconds(10);

    static final int AT_ONCE = 5;

    private final Duration interval;
    private Instant last = Instant.EPOCH;
    private boolean asked = true;
    private boolean heard;

    /** Each poll that a webhook causes moves this one {@link #GAP} ahead. Such polls wait while it is far off. */
    private Instant throttledUntil = Instant.EPOCH;

    public PollTimer(Duration interval) {
        this.interval = interval;
    }

    public boolean isDue(Instant now) {
        return isDueAnyway(now)
                || (heard && !now.plus(GAP.multipliedBy(AT_ONCE - 1)).isBefore(throttledUntil));
    }

    /** Whether {@link #ask} made the poll due, and not the interval or a webhook. */
    boolean isAsked() {
        return asked;
    }

    /** Makes the poll due now, with no throttle. */
    void ask() {
        asked = true;
    }

    /** Takes news from outside, such as a webhook, which makes the poll due as soon as {@link #GAP} allows. */
    void onNews() {
        heard = true;
    }

    /** Lets the next few pieces of news through at once again. */
    void resetThrottle() {
        throttledUntil = Instant.EPOCH;
    }

    public void done(Instant now) {
        if (now.isBefore(last) || throttledUntil.isBefore(now)) {
            throttledUntil = now;
        }
        if (heard && !isDueAnyway(now)) {
            throttledUntil = throttledUntil.plus(GAP);
        }
        asked = false;
        heard = false;
        last = now;
    }

    private boolean isDueAnyway(Instant now) {
        return asked || now.isBefore(last) || !now.isBefore(last.plus(interval));
    }
}
