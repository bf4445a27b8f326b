package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.dashboard.Activity;
import dev.sluice.runner.internal.dashboard.Dashboard;
import dev.sluice.runner.internal.dashboard.WebToken;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.runner.internal.web.WebhookListener;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Work on the board until stopped, printing a line per transition.")
final class RunCommand extends Subcommand {
    @Option(names = "--until-idle", description = "End once nothing is under way and nothing can start now.")
    boolean untilIdle;

    @Option(names = "--dry-run", description = "Print what one sweep would do, and change nothing.")
    boolean dryRun;

    @Override
    int execute() throws IOException {
        Setup setup = setupWithSecrets();
        TransitionLog log = new TransitionLog(terminal(), setup.projects().size() > 1);
        if (dryRun) {
            rehearse(setup, log);
            return ExitCode.OK;
        }
        Sluice.Builder builder = setup.builder().listener(log);
        Optional<Activity> activity =
                setup.config().web().map(address -> new Activity(setup.config().projects(), Clock.systemUTC()));
        activity.ifPresent(builder::listener);
        try (Sluice sluice = setup.openUnattended(builder)) {
            terminal().onStopRequest(() -> keepStopping(sluice));
            Views.notePause(sluice, terminal());
            if (untilIdle) {
                runUntilIdle(sluice, setup);
            } else {
                serve(sluice, setup, activity);
            }
            listJobsThatLiveOn(sluice);
        }
        return ExitCode.OK;
    }

    /** A signal may come just before the engine begins, when there is nothing to stop yet. The process's exit ends this. */
    private static void keepStopping(Sluice sluice) {
        while (!Thread.currentThread().isInterrupted()) {
            sluice.stop();
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    private void rehearse(Setup setup, TransitionLog log) throws IOException {
        // Before a first run, not even the state folder is left behind.
        try (TemporaryFolder spare = TemporaryFolder.create();
                Sluice sluice = setup.builder()
                        .state(
                                Files.exists(setup.config().state())
                                        ? setup.config().state()
                                        : spare.path())
                        .build()) {
            List<Transition> steps = sluice.dryRun();
            Views.notePause(sluice, terminal());
            steps.forEach(log::onTransition);
            out().println((steps.stream().allMatch(Transition::routine)
                            ? "A sweep would do nothing."
                            : "A sweep would do the above.")
                    + " This was a dry run: nothing was changed.");
        }
    }

    private void runUntilIdle(Sluice sluice, Setup setup) {
        List<String> failing = sluice.runUntilIdle();
        if (!failing.isEmpty()) {
            listJobsThatLiveOn(sluice);
            throw new SluiceException(String.join("\n", failing));
        }
        List<TicketStatus> unfinished = setup.tickets(sluice).stream()
                .filter(ticket -> ticket.waitingFor().isPresent())
                .toList();
        if (!unfinished.isEmpty()) {
            out().println();
            Views.table(unfinished, setup.projects().size() > 1).print(terminal());
        }
    }

    private void serve(Sluice sluice, Setup setup, Optional<Activity> activity) {
        // A token that can't be used is refused before any job starts.
        setup.config().web().ifPresent(address -> WebToken.read(setup.config().state()));
        // The engine comes first: a second `run` should hear of the first, not of a port in use.
        sluice.start();
        Optional<WebhookListener> webhooks =
                setup.config().webhooks().map(address -> WebhookListener.start(address, sluice::receiveWebhook));
        try (Dashboard dashboard = setup.config()
                .web()
                .map(address -> Dashboard.start(
                        sluice, activity.orElseThrow(), setup.config().state(), address.getPort()))
                .orElse(null)) {
            if (dashboard != null) {
                announce(dashboard);
            }
            webhooks.ifPresent(
                    listener -> terminal().err().println("Taking webhooks on port " + listener.port() + "."));
            terminal().err().println("Sluice is running. Ctrl-C stops it and leaves its jobs running.");
            sluice.await();
        } finally {
            webhooks.ifPresent(WebhookListener::close);
        }
    }

    private void announce(Dashboard dashboard) {
        String place = terminal().showsErr()
                ? dashboard.link().toString()
                : dashboard.address() + " (`sluice web` prints the link that logs you in)";
        terminal().err().println("The dashboard is at " + place);
        terminal().hideToo(dashboard.secret());
    }

    private void listJobsThatLiveOn(Sluice sluice) {
        List<JobStatus> jobs = sluice.runningJobs();
        if (!jobs.isEmpty()) {
            out().println(
                            "Still running, and starting nothing further until the next `run` or `tick` (`sluice stop KEY` ends one):");
            jobs.forEach(job -> out().println("  %s/%s  %s, for %s"
                    .formatted(job.project(), job.key(), job.task(), Figures.age(job.startedAt(), Instant.now()))));
        }
    }
}
