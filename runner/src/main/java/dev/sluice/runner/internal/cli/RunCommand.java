package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.config.Revision;
import dev.sluice.runner.internal.dashboard.WebToken;
import dev.sluice.runner.internal.display.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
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
        Path file = locateConfig();
        HeadStart.begin();
        Revision revision = Revision.load(file, terminal().environment(), Setup.chosenBy(projectName));
        Setup setup = Setup.of(revision.config(), projectName).hiddenIn(terminal());
        if (dryRun) {
            rehearse(setup, log(setup));
            return ExitCode.OK;
        }
        Servers servers = new Servers(terminal(), setup);
        Function<Setup, Sluice.Builder> builder =
                each -> each.builder().listener(log(each)).listener(servers);
        try (Sluice sluice = setup.openUnattended(builder.apply(setup))) {
            terminal().onStopRequest(() -> keepStopping(sluice));
            Views.notePause(sluice, terminal());
            Reloader reloader = new Reloader(this, sluice, servers, builder, revision);
            if (untilIdle) {
                runUntilIdle(sluice, reloader);
            } else {
                serve(sluice, setup, servers, reloader);
            }
            listJobsThatLiveOn(sluice);
        }
        return ExitCode.OK;
    }

    private TransitionLog log(Setup setup) {
        return new TransitionLog(terminal(), setup.projects().size() > 1);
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

    private void runUntilIdle(Sluice sluice, Reloader reloader) {
        List<String> failing;
        try (reloader) {
            reloader.start();
            failing = sluice.runUntilIdle();
        }
        Setup setup = reloader.setup();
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

    private void serve(Sluice sluice, Setup setup, Servers servers, Reloader reloader) {
        // A token that can't be used is refused before any job starts.
        setup.config().web().ifPresent(address -> WebToken.read(setup.config().state()));
        // The engine comes first: a second `run` should hear of the first, not of a port in use.
        sluice.start();
        try (servers;
                reloader) {
            servers.start(sluice);
            reloader.start();
            terminal().err().println("Sluice is running. Ctrl-C stops it and leaves its jobs running.");
            sluice.await();
        }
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
