package dev.sluice.runner.internal.engine.service;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The host's clock, which is carried on from its last reading for as long as it throws. */
public final class SteadyClock implements InstantSource {
    private record Reading(Instant time, long nanos) {}

    private final Clock host;
    private volatile Reading last = new Reading(Instant.now(), System.nanoTime());
    private volatile @Nullable Throwable failure;

    public SteadyClock(Clock host) {
        this.host = host;
    }

    @Override
    public Instant instant() {
        try {
            Instant now = Objects.requireNonNull(host.instant());
            last = new Reading(now, System.nanoTime());
            failure = null;
            return now;
        } catch (Throwable e) {
            failure = e;
            Reading reading = last;
            return reading.time().plusNanos(System.nanoTime() - reading.nanos());
        }
    }

    /** What the last reading threw. */
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }
}
