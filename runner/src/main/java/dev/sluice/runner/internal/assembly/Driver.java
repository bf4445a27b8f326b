package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.Project;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.Engine;
import dev.sluice.runner.internal.engine.service.Breakdown;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the state folder's lock from the first sweep until it is stopped, and lets one thread at a time turn the engine. */
public final class Driver {
    private static final Duration ORDER_PATIENCE = Duration.ofSeconds(10);

    private final ReentrantLock turning = new ReentrantLock();
    private volatile RunnerSetup setup;
    private volatile Alarm alarm;
    private volatile @Nullable Tenure tenure;
    private volatile CompletableFuture<Void> daemon = CompletableFuture.completedFuture(null);

    public Driver(RunnerSetup setup) {
        SetupCheck.whenBuilt(setup);
        this.setup = setup;
        this.alarm = alarmOf(setup);
    }

    private static Alarm alarmOf(RunnerSetup setup) {
        List<Project> projects = setup.parts().stream()
                .map(parts -> parts.project().toBuilder().chats(parts.chats()).build())
                .toList();
        return new Alarm(projects, setup.state().root());
    }

    /** The one in force. */
    public RunnerSetup setup() {
        return setup;
    }

    /** The running engine's settings, whose job runners alone know of agents in this process; or else idle ones. */
    public EngineSettings settings() {
        Tenure current = tenure;
        return current == null ? setup.settings(() -> {}) : current.run().settings;
    }

    public List<TickResult> tick() {
        return drive(
                current -> {
                    current.run().sweep();
                    alarm.watch(current.run().engine);
                    return current.run().engine.results();
                },
                () -> setup.enabledProjects().stream()
                        .map(project -> TickResult.builder()
                                .project(project.name())
                                .status(TickResult.Status.LOCK_HELD)
                                .build())
                        .toList());
    }

    public List<String> runUntilIdle() {
        return drive(
                current -> {
                    current.run().engine.retryEffectsAtOnce();
                    current.run().engine.beginSweep(true);
                    current.openToReloads();
                    current.turnUntil(watching(engine -> engine.storeFailure().isPresent() || engine.isIdle()));
                    current.run().requireStored();
                    return current.run().engine.failures();
                },
                () -> {
                    throw alreadyRunning();
                });
    }

    public void start() {
        CompletableFuture<Void> started = new CompletableFuture<>();
        CompletableFuture<Void> ended = new CompletableFuture<>();
        drive(
                current -> {
                    new Thread(() -> serve(current, started, ended), "sluice-engine").start();
                    daemon = ended;
                    return true;
                },
                () -> {
                    throw alreadyRunning();
                });
        join(CompletableFuture.anyOf(started, ended));
    }

    public void await() {
        join(daemon);
    }

    /** Returns false if no engine is turning. The old settings stay in force if this throws. */
    public boolean reload(RunnerSetup next) {
        Tenure current = tenure;
        if (turning.isHeldByCurrentThread()) {
            throw new SluiceException("a listener can't reload, since the engine waits for it");
        }
        if (current == null) {
            return false;
        }
        SetupCheck.whenBuilt(next);
        Trial.of(next, settings());
        return join(current.reload(next));
    }

    private void adopt(RunnerSetup next) {
        setup = next;
        alarm = alarmOf(next);
    }

    public void stop() {
        CompletableFuture<Void> serving = daemon;
        Tenure current = tenure;
        if (current != null) {
            current.stop();
        }
        // A listener that calls this is on the turning thread, which ends the run on its way out.
        if (turning.isHeldByCurrentThread()) {
            return;
        }
        // A sweep is refused until the engine's thread has ended. Its failure is for await() to throw.
        serving.exceptionally(failure -> null).join();
        if (current != null) {
            whileTurning(() -> end(current));
        }
    }

    public Optional<String> fault() {
        Tenure current = tenure;
        if (current == null || daemon.isDone()) {
            return Optional.of("the engine is not running");
        }
        Engine engine = current.run().engine;
        if (engine.isStuck()) {
            return Optional.of("the engine has been stuck in one turn for minutes");
        }
        return engine.storeFailure().map(failure -> "the engine can't store its state: " + failure.getMessage());
    }

    public void wake(Consumer<Engine> wakeUp) {
        Tenure current = tenure;
        if (current != null) {
            EngineRun run = current.run();
            wakeUp.accept(run.engine);
            run.loop.wake();
        }
    }

    /** Has the inbox emptied now: by whichever engine is running, or else by one that does nothing more. */
    public void deliverOrders(BooleanSupplier delivered) {
        if (!daemon.isDone() || turning.isHeldByCurrentThread()) {
            wake(engine -> {});
            return;
        }
        if (turning.tryLock()) {
            try {
                Tenure current = tenure;
                if (current == null) {
                    deliverAlone(delivered);
                } else {
                    current.run().settle();
                }
            } finally {
                turning.unlock();
            }
        }
    }

    /** The engine that holds the lock may be a sweep that ends without another look at the inbox. */
    private void deliverAlone(BooleanSupplier delivered) {
        long start = System.nanoTime();
        while (!delivered.getAsBoolean() && System.nanoTime() - start < ORDER_PATIENCE.toNanos()) {
            setup.state().lockForEngine(Duration.ofMillis(100)).ifPresent(held -> {
                try (held;
                        EngineRun brief = new EngineRun(setup, Engine.Mode.ORDERS_ONLY)) {
                    brief.settle();
                }
            });
        }
    }

    private void serve(Tenure current, CompletableFuture<Void> started, CompletableFuture<Void> ended) {
        try {
            whileTurning(() -> {
                try {
                    EngineRun first = current.run();
                    first.engine.beginSweep(true);
                    first.loop.run(first.engine, first.engine::hasTriedEveryBoard, Optional.empty());
                    current.openToReloads();
                    started.complete(null);
                    current.turnUntil(watching(engine -> false));
                } catch (Throwable e) {
                    if (started.isDone()) {
                        current.run().engine.announceEnd(e);
                    }
                    throw e;
                } finally {
                    end(current);
                }
            });
            ended.complete(null);
        } catch (Throwable e) {
            if (started.isDone()) {
                alarm.raise(Breakdown.STOPPED, e);
            }
            ended.completeExceptionally(e);
        }
    }

    /** The same condition, which also looks at the store after each turn. */
    private Predicate<Engine> watching(Predicate<Engine> done) {
        return engine -> {
            alarm.watch(engine);
            return done.test(engine);
        };
    }

    private <T> T drive(Function<Tenure, T> work, Supplier<T> ifLocked) {
        if (!daemon.isDone() || !turning.tryLock()) {
            return ifLocked.get();
        }
        try {
            Optional<Tenure> current = turning.getHoldCount() > 1 ? Optional.empty() : begin();
            if (current.isPresent()) {
                return work(current.get(), work);
            }
        } catch (Throwable e) {
            // Under cron, nobody reads what is thrown. A mistake in the settings or an interrupt has someone at hand.
            if (!(e instanceof UsageException) && !Thread.currentThread().isInterrupted()) {
                alarm.raise(Breakdown.STOPPED, e);
            }
            throw e;
        } finally {
            turning.unlock();
        }
        return ifLocked.get();
    }

    /** After a failure the engine's memory may be ahead of the database, so the next sweep loads it afresh. */
    private <T> T work(Tenure current, Function<Tenure, T> work) {
        boolean failed = true;
        try {
            T result = work.apply(current);
            failed = false;
            return result;
        } finally {
            if (failed || current.isStopping()) {
                end(current);
            }
        }
    }

    private Optional<Tenure> begin() {
        if (tenure == null) {
            SetupCheck.beforeWork(setup);
            setup.state()
                    .lockForEngine(setup.lockPatience())
                    .ifPresent(held -> tenure = new Tenure(held, setup, this::adopt));
        }
        return Optional.ofNullable(tenure);
    }

    private void end(Tenure current) {
        if (tenure == current) {
            try {
                current.close();
            } finally {
                tenure = null;
            }
        }
    }

    private void whileTurning(Runnable work) {
        turning.lock();
        try {
            work.run();
        } finally {
            turning.unlock();
        }
    }

    private SluiceException alreadyRunning() {
        return new SluiceException(
                "another Sluice is already running on " + setup.state().root() + ". Stop that one first.");
    }

    private static <T> T join(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException("interrupted", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SluiceException known
                    ? known
                    : new SluiceException("the engine failed: " + e.getCause(), e);
        }
    }
}
