package dev.sluice.runner.internal.cli;

import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.dashboard.Signpost;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "web", description = "Print the link that logs a browser in to the running dashboard.")
final class WebCommand extends Subcommand {
    @Override
    int execute() {
        Config config = setup().config();
        // A demo serves a dashboard that its configuration doesn't name.
        out().println(Signpost.link(config.state()).orElseThrow(() -> absence(config)));
        return ExitCode.OK;
    }

    private static SluiceException absence(Config config) {
        return config.web().isPresent()
                ? new SluiceException("no dashboard is running on " + config.state() + ". Start `sluice run`.")
                : new UsageException("the dashboard is off. Add `web: {port: 7070}` to " + config.file()
                        + ", and start `sluice run`.");
    }
}
