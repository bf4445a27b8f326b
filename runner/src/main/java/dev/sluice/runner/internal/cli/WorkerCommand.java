package dev.sluice.runner.internal.cli;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.AgentSecrets;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.temporal.WorkerConnection;
import dev.sluice.runner.internal.worker.Worker;
import dev.sluice.runner.internal.worker.WorkerFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "worker", description = "Run jobs for an engine elsewhere, until stopped.")
final class WorkerCommand extends Subcommand {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerCommand.class);
    private static final Duration ANNOUNCE_EVERY = Duration.ofSeconds(10);
    private static final Duration RETRY_EVERY = Duration.ofSeconds(1);
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);
    /** How long a drained worker waits for an engine to fetch its results. Cron's next tick comes within this. */
    private static final Duration HANDOVER = Duration.ofMinutes(6);

    @Option(names = "--slots", paramLabel = "N", description = "How many jobs run here at once (default: 2).")
    int slots = 2;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "The worker's own folder (default: worker, in the configuration's state folder).")
    Optional<Path> state = Optional.empty();

    private volatile boolean draining;
    private long announceAt = System.nanoTime();
    private Optional<String> fault = Optional.empty();
    private boolean hasConnected;

    @Override
    int execute() throws InterruptedException {
        if (slots < 1) {
            throw new UsageException("--slots must be at least 1");
        }
        Setup setup = Setup.of(
                Config.loadForWorker(
                        terminal().resolve(locateConfig()), terminal().environment()),
                projectName);
        TemporalExecutor temporal = setup.config()
                .executor()
                .orElseThrow(() -> new UsageException(
                        "jobs run on the engine's own machine. For workers, add `executor: {type: temporal, address: HOST:PORT}` to "
                                + setup.config().file()));
        AgentSecrets.check(
                setup.config().projects(), Optional.of(temporal), terminal().environment());
        Path root =
                WorkerFolder.make(state.map(terminal()::resolve), setup.config().state());
        KnownSecrets secrets = ProjectSecrets.of(
                setup.config().projects(),
                Optional.of(temporal),
                root,
                terminal().environment());
        terminal().hide(secrets);
        List<Path> hidden = Stream.concat(Stream.of(setup.config().state()), temporal.clientKey().stream())
                .toList();

        try (WorkerFolder folder = WorkerFolder.lock(root);
                Worker worker = new Worker(folder, slots, setup.allProjects(), hidden, secrets);
                WorkerConnection connection = new WorkerConnection(temporal, folder.name(), slots, worker)) {
            terminal().onStopRequest(() -> {
                worker.drain();
                draining = true;
            });
            String greeting =
                    "Worker %s is running, with %d slot%s for %s. Ctrl-C lets its jobs finish, and takes no more."
                            .formatted(
                                    folder.name(),
                                    slots,
                                    slots == 1 ? "" : "s",
                                    Setup.names(setup.projects().stream()
                                            .filter(Project::enabled)
                                            .toList()));
            while (!draining) {
                rest(connection, greeting);
            }
            drain(worker, connection, greeting);
        }
        return ExitCode.OK;
    }

    private void drain(Worker worker, WorkerConnection connection, String greeting) throws InterruptedException {
        terminal()
                .err()
                .println("Draining, with " + worker.runningJobs()
                        + " running. Another Ctrl-C ends the worker now, and leaves its jobs running.");
        long lastBusy = System.nanoTime();
        while (worker.heldJobs() > 0 && System.nanoTime() - lastBusy < HANDOVER.toNanos()) {
            rest(connection, greeting);
            if (worker.runningJobs() > 0) {
                lastBusy = System.nanoTime();
            }
        }
        if (worker.heldJobs() > 0) {
            terminal()
                    .err()
                    .println(
                            worker.heldJobs()
                                    + " of its jobs are held up, or no engine has taken them. Start this worker again to hand them over.");
            return;
        }
        try {
            connection.leave();
        } catch (ServiceException e) {
            LOG.debug("the worker stays on the list until an engine strikes it off", e);
        }
        terminal().err().println("Drained.");
    }

    /** Passes a moment, in which the worker is announced if that is due. */
    private void rest(WorkerConnection connection, String greeting) throws InterruptedException {
        if (System.nanoTime() - announceAt >= 0) {
            announce(connection, greeting);
            announceAt = System.nanoTime() + (fault.isPresent() ? RETRY_EVERY : ANNOUNCE_EVERY).toNanos();
        }
        Thread.sleep(LOOK_EVERY.toMillis());
    }

    /** A key that is refused at the start is a mistake. Later on, jobs may be running, and the worker stays for them. */
    private void announce(WorkerConnection connection, String greeting) {
        try {
            connection.announce();
            if (!hasConnected) {
                terminal().err().println(greeting);
            } else if (fault.isPresent()) {
                LOG.info("Temporal answers again");
            }
            hasConnected = true;
            fault = Optional.empty();
        } catch (ServiceException e) {
            if (!hasConnected && e.kind() == ServiceException.Kind.UNAUTHORIZED) {
                throw e;
            }
            if (fault.isEmpty()) {
                LOG.warn("{}. The worker keeps trying, and its jobs go on", e.getMessage());
            }
            fault = Optional.ofNullable(e.getMessage());
        }
    }
}
