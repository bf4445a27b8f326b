package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.TicketStatus;
import java.io.IOException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** A command about one tracked ticket. */
abstract class TicketCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "KEY", description = "The ticket, such as T-1 or ENG-12.")
    String key = "";

    abstract void execute(Sluice sluice, TicketStatus ticket) throws IOException, InterruptedException;

    @Override
    final int execute() throws IOException, InterruptedException {
        Setup setup = setup();
        try (Sluice sluice = setup.open()) {
            execute(sluice, setup.ticket(sluice, key));
        }
        return ExitCode.OK;
    }
}
