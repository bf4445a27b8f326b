package dev.sluice.runner.simulation;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** True time, and what is due to happen. As a {@link Clock} it is the runner's, which may be wrong. */
final class Timeline extends Clock {
    static final Instant START = Instant.parse("2030-01-07T21:00:00Z");

    private record Due(Instant at, long order, Runnable happening) {}

    private final PriorityQueue<Due> agenda =
            new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
    private Instant now = START;
    private Duration error = Duration.ZERO;
    private long booked;

    Instant now() {
        return now;
    }

    /** A time later than any given before, so that no two changes share one. */
    Instant stamp() {
        now = now.plusMillis(1);
        return now;
    }

    void after(Duration delay, Runnable happening) {
        agenda.add(new Due(now.plus(delay), booked++, happening));
    }

    boolean hasNothingDue() {
        return agenda.isEmpty();
    }

    void pass(Duration time) {
        Instant end = now.plus(time);
        while (!agenda.isEmpty() && !agenda.element().at().isAfter(end)) {
            Due due = agenda.remove();
            reach(due.at());
            due.happening().run();
        }
        reach(end);
    }

    /** Passes the time until the next happening, but no more than this. */
    void idle(Duration longest) {
        Duration untilNext = agenda.isEmpty()
                ? longest
                : Duration.between(now, agenda.element().at());
        pass(Collections.min(List.of(longest, untilNext)));
    }

    void setClockError(Duration error) {
        this.error = error;
    }

    private void reach(Instant time) {
        now = time.isAfter(now) ? time : now;
    }

    @Override
    public Instant instant() {
        return now.plus(error);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
