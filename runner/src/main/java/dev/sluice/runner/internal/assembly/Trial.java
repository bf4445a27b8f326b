package dev.sluice.runner.internal.assembly;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.process.Daemons;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Looks for the mistakes in new settings that only an engine would meet, while the old engine works on. */
final class Trial {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Probe(String role, Consumer<ProjectServices> call) {}

    private static final Probe BOARD = new Probe(
            "board",
            services -> new ColumnNames(services.project(), services.workflow())
                    .check(services.board().columns()));
    private static final Probe FORGE = new Probe("forge", services -> {
        if (services.project().forge().isPresent()) {
            services.forge().diagnose();
        }
    });

    private final EngineSettings inForce;
    private final ExecutorService threads;

    private Trial(EngineSettings inForce, ExecutorService threads) {
        this.inForce = inForce;
        this.threads = threads;
    }

    /** Throws {@link SluiceException} for the first mistake. It stores and starts nothing. */
    static void of(RunnerSetup next, EngineSettings inForce) {
        SetupCheck.beforeWork(next);
        EngineSettings settings = next.settings(() -> {});
        try (Database database = next.state().connect()) {
            // Loading refuses a ticket whose state the workflow no longer has.
            Queries.on(database, stored -> new EngineState(settings, stored));
        }
        ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sluice-worker"));
        try {
            new Trial(inForce, threads).callServices(settings);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException("interrupted", e);
        } catch (ExecutionException e) {
            throw new SluiceException(ServiceCaller.describe(e), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private void callServices(EngineSettings settings) throws InterruptedException, ExecutionException {
        List<Future<Optional<String>>> verdicts = new ArrayList<>();
        for (ProjectServices services : settings.projects()) {
            if (services.project().enabled()) {
                verdicts.add(threads.submit(() -> mistake(BOARD, services)));
                verdicts.add(threads.submit(() -> mistake(FORGE, services)));
            }
        }
        for (Future<Optional<String>> verdict : verdicts) {
            verdict.get().ifPresent(mistake -> {
                throw new UsageException(mistake);
            });
        }
    }

    /** A service that fails under the old settings too is down, which mustn't keep a budget from being lowered. */
    private Optional<String> mistake(Probe probe, ProjectServices services) throws InterruptedException {
        String name = services.project().name();
        Optional<Throwable> failure = failure(probe, services);
        if (failure.isEmpty()) {
            return Optional.empty();
        }
        Optional<ProjectServices> before = inForce.projects().stream()
                .filter(old -> old.project().enabled() && old.project().name().equals(name))
                .findFirst();
        boolean stopsAnEngine = probe.equals(BOARD) && isFinal(failure.get());
        if (!stopsAnEngine && before.isPresent() && failure(probe, before.get()).isPresent()) {
            return Optional.empty();
        }
        // It may only have stumbled.
        return (stopsAnEngine ? failure : failure(probe, services))
                .map(again -> again instanceof UsageException
                        ? ServiceCaller.describe(again)
                        : "the %s of project %s fails with the new settings: %s"
                                .formatted(probe.role(), name, ServiceCaller.describe(again)));
    }

    private static boolean isFinal(Throwable failure) {
        return failure instanceof UsageException
                || (failure instanceof ServiceException known && known.kind() == ServiceException.Kind.REJECTED);
    }

    private Optional<Throwable> failure(Probe probe, ProjectServices services) throws InterruptedException {
        Future<?> call = threads.submit(() -> probe.call().accept(services));
        try {
            call.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return Optional.empty();
        } catch (ExecutionException e) {
            return Optional.ofNullable(e.getCause());
        } catch (TimeoutException e) {
            call.cancel(true);
            return Optional.of(new SluiceException("no answer within " + PATIENCE.toSeconds() + " seconds"));
        }
    }
}
