package dev.sluice.runner.internal.job;

import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Ended;
import dev.sluice.runner.internal.agent.HookVariables;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.BlindSpots;
import dev.sluice.runner.internal.sandbox.Box;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Safeguard;
import dev.sluice.runner.internal.sandbox.Unseen;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The command that must pass before a ticket leaves Ready. */
record Preflight(Project project, Supervised run, Confiner confiner, KnownSecrets secrets) {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final int QUOTED_BYTES = 2000;

    /** Runs the command, if there is one, and returns why it failed. */
    synchronized Optional<String> failure() {
        Path folder = project.folder().orElse(Path.of("")).toAbsolutePath();
        return project.preflight().flatMap(script -> {
            confiner.requireWorking();
            return new Unseen(confiner)
                    .objection(script, Optional.of(folder))
                    .map(reason -> "the preflight command " + reason)
                    .or(() -> attempt(script, folder));
        });
    }

    private Optional<String> attempt(String script, Path folder) {
        Safeguard safeguard = Safeguard.inOperatorsFolder(script, folder, HookVariables.of(project));
        Invocation command = Invocation.shell(script, folder, TIMEOUT).withEnvironment(safeguard.variables(), Map.of());
        run.delete();
        Exit exit = confiner.run(run, command, safeguard.needs(confiner));
        Optional<String> blindSpot = exit.succeeded()
                ? BlindSpots.of(confiner, safeguard, run).flatMap(BlindSpots::inScriptsOrOutput)
                : Optional.empty();
        Box.of(run).empty();
        Scrubber.scrub(run.folder(), secrets);
        String output = Box.of(run).explain(run.tail(QUOTED_BYTES))
                + (confiner.isEnabled()
                        ? "\n\nIn the sandbox, its folder holds only its programs and what sandbox.read lists."
                        : "");
        return exit.succeeded()
                ? blindSpot.map(reason -> "the preflight command proves nothing, since it " + reason)
                : Optional.of(new FailureReason(run, exit, secrets)
                        .reword(Ended.failure("the preflight command", exit, output.strip()))
                        .text());
    }
}
