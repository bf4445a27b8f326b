package dev.sluice.fsm.internal;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wakes one running machine on the host's scheduler. Its owner's lock guards it. */
final class WakeUp {
    /** A scheduler counts elapsed time, so the clock is read this often in case it was set or the computer slept. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    /** A timer that is still due after a wake has failed to fire, and trying again at once would spin. */
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final ScheduledExecutorService scheduler;
    private final InstantSource clock;
    private final Runnable wake;
    private final Consumer<? super RuntimeException> onFailure;
    private @Nullable ScheduledFuture<?> pending;

    WakeUp(
            ScheduledExecutorService scheduler,
            InstantSource clock,
            Runnable wake,
            Consumer<? super RuntimeException> onFailure) {
        this.scheduler = Objects.requireNonNull(scheduler);
        this.clock = clock;
        this.wake = wake;
        this.onFailure = Objects.requireNonNull(onFailure);
    }

    void set(Instant deadline) {
        Duration left = Duration.between(clock.instant(), deadline);
        ringIn(left.isNegative() ? Duration.ZERO : left.compareTo(LONGEST_SLEEP) < 0 ? left : LONGEST_SLEEP);
    }

    void setForRetry() {
        ringIn(RETRY);
    }

    void clear() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }

    void setAtOnce() {
        ringIn(Duration.ZERO);
    }

    /** A ring that comes too early does no harm, and a scheduler keeps each cancelled task until its time. */
    private void ringIn(Duration delay) {
        long left = pending == null ? 0 : pending.getDelay(TimeUnit.NANOSECONDS);
        if (left > 0 && left <= delay.toNanos()) {
            return;
        }
        clear();
        try {
            pending = scheduler.schedule(this::ring, delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            onFailure.accept(e);
        }
    }

    private void ring() {
        try {
            wake.run();
        } catch (RuntimeException e) {
            onFailure.accept(e);
        } catch (Throwable e) {
            // A scheduler would keep it in a future that nobody reads.
            onFailure.accept(new IllegalStateException("waking a machine failed: " + e, e));
        }
    }
}
