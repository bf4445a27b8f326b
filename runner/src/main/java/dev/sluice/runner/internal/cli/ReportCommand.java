package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.Report;
import dev.sluice.runner.internal.display.Since;
import dev.sluice.runner.internal.web.ReportJson;
import java.time.Instant;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "report", description = "Say what needs a person, what finished and what it cost.")
final class ReportCommand extends Subcommand {
    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description =
                    "A duration (12h, 7d), a date (2026-03-31), a time (18:00), today, yesterday or all (default: "
                            + Since.USUAL + ").")
    String since = Since.USUAL;

    @Option(names = "--json", description = "Print a JSON object.")
    boolean json;

    @Override
    int execute() {
        Instant start = Since.parse(since, Instant.now(), ZoneId.systemDefault());
        Setup setup = setup();
        try (Sluice sluice = setup.open()) {
            boolean several = setup.projects().size() > 1;
            Report all = sluice.report(start);
            Report report = several ? all : all.only(setup.projects().get(0).name());
            Views.notePause(sluice, terminal());
            if (json) {
                out().println(ReportJson.of(report));
            } else {
                new ReportText(terminal(), report, several).print();
            }
        }
        return ExitCode.OK;
    }
}
