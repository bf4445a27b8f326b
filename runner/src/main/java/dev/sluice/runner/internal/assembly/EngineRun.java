package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.internal.engine.Engine;
import dev.sluice.runner.internal.engine.Loop;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.process.Daemons;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.runner.internal.store.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One engine's time at work, with the connection and threads that are its alone. */
final class EngineRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EngineRun.class);

    private static final Duration SWEEP_LIMIT = Duration.ofMinutes(2);

    /** An agent with no login fails within this, so that a tick which probes one can say whether it is mended. */
    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(10);

    /** A call that takes longer is cut off, and made again by the next engine. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(5);

    final RunnerSetup setup;
    final Loop loop = new Loop();
    final EngineSettings settings;
    final Engine engine;

    private final Database database;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sluice-worker"));
    private boolean hasSwept;
    private boolean closed;

    EngineRun(RunnerSetup setup, Engine.Mode mode) {
        this.setup = setup;
        this.settings = setup.settings(loop::onJobNews);
        this.database = setup.state().connect();
        try {
            this.engine = new Engine(settings, mode, database, threads, loop::wake);
            // The tick that follows a failed probe would probe again, and so on without end.
            if (mode != Engine.Mode.ORDERS_ONLY && !ProcessEnvironment.followsAJob()) {
                engine.probeAgentsAtOnce();
            }
        } catch (Throwable e) {
            database.close();
            throw e;
        }
    }

    /** Looks at everything once, and turns the engine until nothing is due. */
    void sweep() {
        BooleanSupplier swept = () -> engine.isSettled() && !engine.isPrevalidating();
        engine.beginSweep(false);
        runUntil(swept, Optional.of(SWEEP_LIMIT));
        if (!hasSwept && engine.isProbingAnAgent()) {
            runUntil(() -> !engine.isProbingAnAgent(), Optional.of(PROBE_PATIENCE));
            runUntil(swept, Optional.of(SWEEP_LIMIT));
        }
        hasSwept = true;
    }

    void settle() {
        runUntil(engine::isSettled, Optional.of(SWEEP_LIMIT));
    }

    /** Turns the engine until the condition holds. What can't be stored is an error here, since nobody will retry. */
    void runUntil(BooleanSupplier done, Optional<Duration> limit) {
        loop.run(engine, () -> engine.storeFailure().isPresent() || done.getAsBoolean(), limit);
        requireStored();
    }

    void requireStored() {
        if (engine.storeFailure().isPresent()) {
            throw engine.storeFailure().get();
        }
    }

    /** The process lives on, so the calls that were cut off must end before the next engine makes them again. */
    void closeForSuccessor() {
        close();
        try {
            if (!threads.awaitTermination(WIND_DOWN.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("a call that was cut off has yet to end");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            engine.windDown();
            loop.finish(engine, WIND_DOWN);
        } catch (Throwable e) {
            LOG.debug("the engine didn't wind down", e);
        } finally {
            threads.shutdownNow();
            settings.projects().forEach(services -> services.jobs().close());
            database.close();
        }
    }
}
