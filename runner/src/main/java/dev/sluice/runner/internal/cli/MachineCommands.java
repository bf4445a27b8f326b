package dev.sluice.runner.internal.cli;

import dev.sluice.docs.internal.Machines;
import dev.sluice.runner.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about the two machines themselves. They read no configuration. */
final class MachineCommands {
    private MachineCommands() {}

    @Command(name = "diagram", description = "Draw a machine.")
    static final class Draw extends Subcommand {
        @Parameters(paramLabel = "MACHINE", description = "pipeline or lifecycle.")
        String machine = "";

        @Option(names = "--format", paramLabel = "F", description = "mermaid (the default), dot or grid.")
        String format = "mermaid";

        @Option(names = "--detail", description = "Draw every row, rather than the overview.")
        boolean detail;

        @Override
        int execute() {
            try {
                out().print(Machines.diagram(machine, format, detail));
                return ExitCode.OK;
            } catch (IllegalArgumentException e) {
                throw new UsageException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    @Command(name = "check", description = "Model-check both machines.")
    static final class Check extends Subcommand {
        @Option(
                names = "--deeper",
                paramLabel = "N",
                description = "Widen the search's bounds by N. Each step takes much longer.")
        int deeper;

        @Option(names = "--mermaid", description = "Also draw each counterexample.")
        boolean mermaid;

        @Override
        int execute() {
            if (deeper < 0) {
                throw new UsageException("--deeper must be 0 or more");
            }
            return Machines.check(out(), deeper, mermaid) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }
}
