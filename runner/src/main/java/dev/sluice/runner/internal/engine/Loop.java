package dev.sluice.runner.internal.engine;

import dev.sluice.runner.SluiceException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Turns an engine on the calling thread until a condition holds, resting whenever there is nothing to do. */
public final class Loop {
    /** Other processes and detached jobs can't wake the loop, so it looks this often. */
    private static final long REST_MS = 100;

    private static final Duration JOB_POLL = Duration.ofMillis(200);

    private final AtomicBoolean jobNews = new AtomicBoolean();
    private long jobsPolledAt = System.nanoTime();
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopping;

    public void wake() {
        wakeUps.release();
    }

    /** Any thread may tell that a job has ended, or that the workers have changed. */
    public void onJobNews() {
        jobNews.set(true);
        wake();
    }

    public void stop() {
        stopping = true;
        wake();
    }

    /** Turns until {@code done}, a stop or the limit, which is in real time whatever clock the engine has. */
    public void run(Engine engine, BooleanSupplier done, Optional<Duration> limit) {
        long start = System.nanoTime();
        while (!stopping) {
            wakeUps.drainPermits();
            askForJobs(engine);
            engine.turn();
            if (done.getAsBoolean()
                    || limit.filter(most -> System.nanoTime() - start > most.toNanos())
                            .isPresent()) {
                return;
            }
            if (!engine.hasUnplannedChanges()) {
                rest();
            }
        }
    }

    /** Goes on turning, even if stopped, until the calls under way have come back. */
    public void finish(Engine engine, Duration limit) {
        stopping = true;
        long start = System.nanoTime();
        engine.turn();
        while (!engine.isSettled() && System.nanoTime() - start < limit.toNanos()) {
            rest();
            engine.turn();
        }
    }

    private void askForJobs(Engine engine) {
        if (jobNews.getAndSet(false)) {
            engine.onJobNews();
        } else if (System.nanoTime() - jobsPolledAt > JOB_POLL.toNanos()) {
            jobsPolledAt = System.nanoTime();
            engine.pollJobs();
        }
    }

    private void rest() {
        try {
            wakeUps.tryAcquire(REST_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException("interrupted", e);
        }
    }
}
