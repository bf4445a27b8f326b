package dev.sluice.runner.internal.cli;

import dev.sluice.docs.internal.Machines;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.config.Plugins;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.WorkflowProvider;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about workflows themselves. They read the configuration only to find one that isn't bundled. */
final class MachineCommands {
    private MachineCommands() {}

    private static WorkflowProvider find(String name, Subcommand command) {
        Plugins known = WorkflowType.named(name).isPresent() || !command.hasConfig()
                ? Plugins.bundled()
                : command.setup().config().plugins();
        return known.workflow(name)
                .orElseThrow(() -> new UsageException("there is no workflow '" + name + "'; choose "
                        + known.workflowChoices() + ", or list its jar under `plugins` in " + command.configFile));
    }

    @Command(name = "diagram", description = "Draw a workflow.")
    static final class Draw extends Subcommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "WORKFLOW",
                description = "pipeline, lifecycle or a plugin's. By default, the project's.")
        Optional<String> name = Optional.empty();

        @Option(names = "--format", paramLabel = "F", description = "mermaid (the default), dot or grid.")
        String format = "mermaid";

        @Option(names = "--detail", description = "Draw every row, rather than the overview.")
        boolean detail;

        @Override
        int execute() {
            Workflow<?, ?> workflow = name.isPresent()
                    ? find(name.get(), this).workflow(Policy.defaults())
                    : Setup.only(setup().projects()).declaredWorkflow();
            try {
                out().print(Machines.diagram(workflow, format, detail));
                return ExitCode.OK;
            } catch (IllegalArgumentException e) {
                throw new UsageException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    @Command(name = "check", description = "Model-check a workflow.")
    static final class Check extends Subcommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "WORKFLOW",
                description = "pipeline, lifecycle or a plugin's. By default, the bundled ones.")
        Optional<String> name = Optional.empty();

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
            boolean holds = name.isPresent()
                    ? Machines.check(find(name.get(), this), out(), deeper, mermaid)
                    : Machines.check(out(), deeper, mermaid);
            return holds ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }
}
