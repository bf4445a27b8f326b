package dev.sluice.runner.internal.engine.service;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs slow work off the loop, and brings what it found back onto it. */
public final class OffLoop {
    private final Executor executor;
    private final Runnable wake;
    private final Queue<Runnable> results = new ConcurrentLinkedQueue<>();
    private int underWay;

    public OffLoop(Executor executor, Runnable wake) {
        this.executor = executor;
        this.wake = wake;
    }

    /** The work returns what the loop should do next; {@code failed} does so for whatever it throws. */
    public void start(Supplier<Runnable> work, Function<Throwable, Runnable> failed) {
        underWay++;
        executor.execute(() -> {
            try {
                results.add(work.get());
            } catch (Throwable e) {
                results.add(failed.apply(e));
            }
            wake.run();
        });
    }

    public void deliver() {
        for (Runnable result = results.poll(); result != null; result = results.poll()) {
            underWay--;
            result.run();
        }
    }

    public boolean isIdle() {
        return underWay == 0;
    }
}
