package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.Transition;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.demo.Scratch;
import dev.sluice.runner.internal.demo.Story;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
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

    @Override
    int execute() throws IOException, InterruptedException {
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
        narrate("The " + Text.lowerCase(workflow) + " workflow, on the real engine and a scratch git repository.");
        narrate("The agent is scripted: it is a shell script, so no model is called and nothing is spent.");
        play(Setup.load(terminal(), scratch.configuration(), Optional.empty(), true));
        narrate("The git log of main:");
        out().println(scratch.gitLog());
        return scratch;
    }

    private void play(Setup setup) throws InterruptedException {
        try (Sluice sluice = setup.builder().listener(this::report).build()) {
            new Story(sluice, this::narrate).play(workflow);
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

    private void narrate(String text) {
        // The engine's thread prints too, and must not land in the middle of a coloured line.
        synchronized (out()) {
            terminal().print(Terminal.Colour.BOLD, "# " + text);
            out().println();
        }
    }
}
