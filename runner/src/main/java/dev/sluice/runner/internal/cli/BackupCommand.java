package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.store.Backup;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy the database to a new file. Sluice may keep running.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class BackupCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The copy, which holds every project.")
    Path file;

    /** It builds no {@code Sluice}, since that would upgrade the database that it is meant to save. */
    @Override
    int execute() {
        Path copy = terminal().resolve(file);
        Backup.write(setup().config().state(), copy);
        out().println("Copied the database to " + copy);
        return ExitCode.OK;
    }
}
