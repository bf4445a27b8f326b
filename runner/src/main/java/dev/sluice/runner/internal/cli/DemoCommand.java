package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.Transition;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.agent.Words;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.dashboard.Activity;
import dev.sluice.runner.internal.dashboard.Dashboard;
import dev.sluice.runner.internal.demo.Scratch;
import dev.sluice.runner.internal.demo.Story;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Run sample tickets through the real engine, with a scripted agent.")
final class DemoCommand extends Subcommand {
    @Option(names = "--workflow", paramLabel = "W", description = "pipeline (the default) or lifecycle.")
    WorkflowType workflow = WorkflowType.PIPELINE;

    @Option(
            names = "--dir",
            paramLabel = "D",
            description = "An empty folder to work in and keep. By default, a temporary one.")
    Optional<Path> folder = Optional.empty();

    @Option(
            names = "--web",
            description = "Play on the dashboard once you have opened it, and keep that open until Ctrl-C.")
    boolean web;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port for --web: 7070 by default, or 0 for any free one.")
    int port = 7070;

    @Override
    int execute() throws IOException, InterruptedException {
        if (port < 0 || port > 65_535) {
            throw new UsageException("--port must be from 0 to 65535");
        }
        if (folder.isPresent()) {
            Scratch scratch = show(terminal().resolve(folder.get()));
            narrate("Look around, as with: sluice history T-1 --config " + scratch.configuration());
        } else {
            try (TemporaryFolder temporary = TemporaryFolder.create()) {
                show(temporary.path());
            }
            narrate("With --dir D the repository is kept. For one of your own, run `sluice init` there.");
        }
        return ExitCode.OK;
    }

    private Scratch show(Path place) throws IOException, InterruptedException {
        Scratch scratch = Scratch.create(place, workflow);
        narrate("The " + Words.of(workflow) + " workflow, on the real engine and a scratch git repository.");
        narrate("The agent is scripted: it is a shell script, so no model is called and its costs are made up.");
        if (web) {
            scratch.prepareForWatching();
        }
        play(scratch, Setup.load(terminal(), scratch.configuration(), Optional.empty(), true));
        narrate("The git log of main:");
        out().println(scratch.gitLog());
        return scratch;
    }

    private void play(Scratch scratch, Setup setup) throws IOException, InterruptedException {
        Sluice.Builder builder = setup.builder().listener(this::report);
        Optional<Activity> activity =
                web ? Optional.of(new Activity(setup.projects(), Clock.systemUTC())) : Optional.empty();
        activity.ifPresent(builder::listener);
        try (Sluice sluice = builder.build()) {
            if (activity.isPresent()) {
                playOnDashboard(sluice, activity.get(), setup.config());
                scratch.hurry();
            } else {
                new Story(sluice, this::narrate, new CountDownLatch(1)).play(workflow);
            }
            sluice.stop();
            // Lets the last writes and clean-ups finish, so that nothing is left running.
            sluice.runUntilIdle();
            narrate("Where the tickets ended up:");
            Views.table(sluice.status(), false).print(terminal());
            out().println();
        }
    }

    /** The lifecycle has many small steps, so only its changes of state are shown. */
    private void report(Transition step) {
        if (workflow == WorkflowType.PIPELINE || !step.fromState().equals(step.toState())) {
            new TransitionLog(terminal(), false).onTransition(step);
        }
    }

    private void playOnDashboard(Sluice sluice, Activity activity, Config config) throws InterruptedException {
        try (Dashboard dashboard = Dashboard.start(sluice, activity, config.state(), port)) {
            // A temporary folder's token opens only sample tickets and goes with them, so a log of it is harmless.
            String place = folder.isEmpty() || terminal().showsOut()
                    ? dashboard.link().toString()
                    : dashboard.address() + " (to log in: sluice web --config " + config.file() + ")";
            CountDownLatch stopped = new CountDownLatch(1);
            CompletableFuture<Void> leaving = new CompletableFuture<>();
            terminal().onStopRequest(() -> {
                stopped.countDown();
                leaving.complete(null);
            });
            sluice.start();
            narrate("The story starts when you open " + place);
            narrate("Ctrl-C ends the demo.");
            CompletableFuture.anyOf(dashboard.firstVisit(), leaving).join();
            if (!leaving.isDone()) {
                playToVisitor(new Story(sluice, this::narrate, stopped));
            }
            stopped.await();
        }
    }

    private void playToVisitor(Story story) throws InterruptedException {
        try {
            story.playToVisitor(workflow);
            narrate("The rest is yours: see to what needs you, or add a card of your own and watch it go.");
        } catch (SluiceException offScript) {
            // Whoever is watching may have stopped or moved a ticket.
            narrate("The story ends early: " + offScript.getMessage());
        }
    }

    private void narrate(String text) {
        // The engine's thread prints too, and must not land in the middle of a coloured line.
        synchronized (out()) {
            terminal().print(Terminal.Colour.BOLD, "# " + text);
            out().println();
        }
    }
}
