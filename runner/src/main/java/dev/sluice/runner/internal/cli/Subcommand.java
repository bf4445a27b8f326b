package dev.sluice.runner.internal.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class Subcommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The configuration (default: sluice.yaml).")
    Path configFile = Path.of("sluice.yaml");

    @Option(
            names = {"-p", "--project"},
            paramLabel = "NAME",
            description = "The project, where there are several.")
    Optional<String> projectName = Optional.empty();

    /** Returns the exit status. */
    abstract int execute() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        return execute();
    }

    final Terminal terminal() {
        return ((Main) spec.root().userObject()).terminal;
    }

    final PrintWriter out() {
        return terminal().out();
    }

    final boolean hasConfig() {
        return Files.exists(terminal().resolve(configFile));
    }

    /** The configuration, for a command that calls no service and so needs no token. */
    final Setup setup() {
        return Setup.load(terminal(), configFile, projectName, false);
    }

    /** The configuration, with the secrets of the projects that will be worked on. */
    final Setup setupWithSecrets() {
        return Setup.load(terminal(), configFile, projectName, true);
    }
}
