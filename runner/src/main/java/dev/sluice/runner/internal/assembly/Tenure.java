package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.internal.engine.Engine;
import dev.sluice.runner.internal.store.EngineLock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The state folder's lock, and the engines that work under it one after another as the settings change. */
final class Tenure implements AutoCloseable {
    /** A move that is still queued when its engine ends counts as one that timed out, so a quiet moment is worth a wait. */
    private static final Duration QUIET_MOMENT = Duration.ofSeconds(2);

    private record Reload(RunnerSetup setup, CompletableFuture<Boolean> done) {}

    private final EngineLock lock;
    private final Consumer<RunnerSetup> onReload;
    private volatile EngineRun run;
    private volatile boolean stopping;
    private volatile @Nullable Reload asked;
    private boolean takesReloads;

    /** Takes over the lock, and frees it even if it throws. */
    Tenure(EngineLock lock, RunnerSetup setup, Consumer<RunnerSetup> onReload) {
        this.lock = lock;
        this.onReload = onReload;
        try {
            this.run = new EngineRun(setup, Engine.Mode.FULL);
        } catch (Throwable e) {
            lock.close();
            throw e;
        }
        // The last engine's owner was killed with a refusal standing, but these settings have been read since.
        run.engine.setConfigurationFault(Optional.empty());
    }

    EngineRun run() {
        return run;
    }

    /** Any thread may call this. */
    void stop() {
        stopping = true;
        run.loop.stop();
    }

    boolean isStopping() {
        return stopping;
    }

    /** Asks the turning thread for an engine with these settings. The answer is false if it turns no more, or not yet. */
    synchronized CompletableFuture<Boolean> reload(RunnerSetup setup) {
        if (!takesReloads || asked != null) {
            return CompletableFuture.completedFuture(false);
        }
        Reload reload = new Reload(setup, new CompletableFuture<>());
        asked = reload;
        run.loop.wake();
        return reload.done();
    }

    /** Reloads are taken from now until {@link #turnUntil}, which must follow, has returned. */
    synchronized void openToReloads() {
        takesReloads = true;
    }

    /** Turns whichever engine is at work until it is done or stopped. */
    void turnUntil(Predicate<Engine> done) {
        try {
            while (true) {
                EngineRun current = run;
                current.loop.run(current.engine, () -> done.test(current.engine) || asked != null, Optional.empty());
                Reload reload = asked;
                if (reload == null || stopping) {
                    return;
                }
                carryOut(reload);
            }
        } finally {
            closeToReloads();
        }
    }

    private synchronized void closeToReloads() {
        takesReloads = false;
        Optional.ofNullable(asked).ifPresent(reload -> reload.done().complete(false));
        asked = null;
    }

    private void carryOut(Reload reload) {
        EngineRun old = run;
        old.loop.run(old.engine, old.engine::isSettled, Optional.of(QUIET_MOMENT));
        try {
            handOver(reload.setup());
        } catch (RuntimeException refused) {
            handOver(old.setup);
            asked = null;
            reload.done().completeExceptionally(refused);
            return;
        }
        asked = null;
        reload.done().complete(!stopping);
    }

    /** Jobs live on meanwhile, and the next engine adopts them as it would after a restart. */
    private void handOver(RunnerSetup setup) {
        if (stopping) {
            return;
        }
        run.closeForSuccessor();
        EngineRun next = new EngineRun(setup, Engine.Mode.FULL);
        run = next;
        onReload.accept(setup);
        if (stopping) {
            next.loop.stop();
        }
        next.engine.beginSweep(true);
        next.loop.run(next.engine, next.engine::hasTriedEveryBoard, Optional.empty());
    }

    @Override
    public void close() {
        try (lock) {
            run.engine.setConfigurationFault(Optional.empty());
            run.close();
        }
    }
}
