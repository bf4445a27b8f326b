package dev.sluice.runner.internal.cli;

import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.config.ConfigSearch;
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
            description = "The configuration (default: the nearest sluice.yaml, here or in a folder above).")
    Path configFile = Path.of(ConfigSearch.NAME);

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
        return namesConfig()
                ? Files.exists(terminal().resolve(configFile))
                : search().find().isPresent();
    }

    final boolean namesConfig() {
        return spec.commandLine().getParseResult().hasMatchedOption("--config");
    }

    final ConfigSearch search() {
        return new ConfigSearch(terminal().folder());
    }

    /** The file that was named, or else the nearest. */
    final Path locateConfig() {
        Path here = terminal().resolve(configFile);
        if (namesConfig()) {
            return here;
        }
        ConfigSearch search = search();
        Optional<Path> found = search.find();
        search.passedOver().ifPresent(file -> {
            String reason = file + " is where agents write, so it isn't read.";
            Path other = found.orElseThrow(() -> new UsageException(reason + " Name your own with --config."));
            terminal().err().println("sluice: " + reason + " Using " + other + ".");
        });
        return found.orElseThrow(
                () -> new UsageException(
                        here
                                + " doesn't exist, and no folder above has one. Run `sluice init` in your repository, or name a file with --config."));
    }

    /** The configuration, for a command that calls no service and so needs no token. */
    final Setup setup() {
        return Setup.load(terminal(), locateConfig(), projectName, false);
    }

    /** The configuration, with the secrets of the projects that will be worked on. */
    final Setup setupWithSecrets() {
        return Setup.load(terminal(), locateConfig(), projectName, true);
    }
}
