package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.Project;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.runner.internal.rules.Scopes;
import dev.sluice.runner.internal.sandbox.ShellCommands;

/** The rules for settings that no project can check by itself. */
final class SetupCheck {
    private SetupCheck() {}

    static void whenBuilt(RunnerSetup setup) {
        if (!Rule.TIME.allows().test(setup.poll())) {
            throw new UsageException("poll must be " + Rule.TIME.demand());
        }
        AgentSecrets.check(setup.projects(), setup.executor(), System.getenv());
        if (setup.executor().isPresent()) {
            checkForWorkers(setup);
        }
        Scopes scopes = new Scopes();
        for (Project project : setup.enabledProjects()) {
            String name = "the board of project " + project.name();
            project.board().flatMap(board -> scopes.claim(board, name)).ifPresent(fault -> {
                throw new UsageException(name + " " + fault);
            });
        }
    }

    private static void checkForWorkers(RunnerSetup setup) {
        setup.projects().stream()
                .filter(project -> project.agent().isPresent())
                .findFirst()
                .ifPresent(project -> {
                    throw new UsageException("project " + project.name()
                            + " has an agent in this process, which no worker can run. Give it an agentProgram");
                });
        if (SetupCheck.class.getResource("/io/temporal/client/WorkflowClient.class") == null) {
            throw new UsageException("a TemporalExecutor needs io.temporal:temporal-sdk on the class path");
        }
    }

    private static boolean startsProcessesHere(RunnerSetup setup, Project project) {
        return setup.executor().isPresent()
                ? project.checkCommand().isPresent()
                : ShellCommands.startsProcesses(project);
    }

    /** A broken template or sandbox mustn't keep anyone from looking at a ticket or stopping it. */
    static void beforeWork(RunnerSetup setup) {
        setup.enabledProjects().forEach(Prompts::check);
        setup.parts().stream()
                .filter(parts -> parts.project().enabled() && startsProcessesHere(setup, parts.project()))
                .forEach(parts -> parts.confiner().problem().ifPresent(problem -> {
                    throw new SluiceException("in project " + parts.project().name() + ", " + problem);
                }));
    }
}
