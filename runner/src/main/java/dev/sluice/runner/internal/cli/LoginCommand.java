package dev.sluice.runner.internal.cli;

import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.agent.OwnLogin;
import dev.sluice.runner.internal.agent.Words;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.worker.WorkerFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "login",
        description = "Log the project's agent in, with a login of Sluice's own for its sandboxed jobs.")
final class LoginCommand extends Subcommand {
    @Option(names = "--agent", paramLabel = "TYPE", description = "claude or codex, where the project calls both.")
    Optional<AgentProgram.Type> type = Optional.empty();

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Where jobs run on workers: the folder that `sluice worker --state` is given.")
    Optional<Path> workerState = Optional.empty();

    @Parameters(paramLabel = "-- ARGUMENT", description = "For the program's own login, such as --device-auth.")
    List<String> arguments = new ArrayList<>();

    /** The project's built-in agents that need a key or a login for their sandbox, and have neither. It writes nothing. */
    static List<AgentProgram> lacking(Project project, Path state, Map<String, String> environment) {
        return OwnLogin.lacking(project, StateFolder.project(state, project.name()), environment);
    }

    @Override
    int execute() throws IOException, InterruptedException {
        Setup setup = setup();
        List<Project> able = setup.projects().stream()
                .filter(project -> obstacle(project).isEmpty())
                .toList();
        if (able.isEmpty()) {
            throw new UsageException(setup.projects().stream()
                    .flatMap(project -> obstacle(project).stream())
                    .collect(Collectors.joining("\n")));
        }
        if (able.size() > 1) {
            throw new UsageException(
                    "each project has a login of its own. Choose one of " + Setup.names(able) + " with --project.");
        }
        List<AgentProgram> programs = programs(able.get(0));
        if (programs.size() > 1 && !arguments.isEmpty()) {
            throw new UsageException(
                    "the project calls claude and codex. Say with --agent which the arguments are for.");
        }
        return logIn(terminal(), able.get(0), stateOfJobs(setup.config()), programs, arguments)
                ? ExitCode.OK
                : ExitCode.SOFTWARE;
    }

    /** A login belongs to the machine that runs the jobs. */
    private Path stateOfJobs(Config config) {
        if (config.executor().isPresent()) {
            return WorkerFolder.make(workerState.map(terminal()::resolve), config.state());
        }
        if (workerState.isPresent()) {
            throw new UsageException("--state names a worker's folder, but the executor is local");
        }
        return config.state();
    }

    private List<AgentProgram> programs(Project project) {
        return OwnLogin.programs(project).stream()
                .filter(program -> type.map(program.type()::equals).orElse(true))
                .toList();
    }

    private Optional<String> obstacle(Project project) {
        if (OwnLogin.programs(project).isEmpty()) {
            return Optional.of("the agent of project " + project.name()
                    + " is a command of your own, which Sluice can't log in. List its key in agent.env.");
        }
        if (programs(project).isEmpty()) {
            return Optional.of("project " + project.name() + " calls no built-in agent of type "
                    + Words.of(type.orElseThrow()) + ".");
        }
        return project.sandbox().enabled()
                ? Optional.empty()
                : Optional.of(
                        "the sandbox of project " + project.name() + " is off, so its jobs use your own login. Run `"
                                + (programs(project).get(0).type() == AgentProgram.Type.CLAUDE
                                        ? "claude auth login"
                                        : "codex login")
                                + "`.");
    }

    /** Logs the agents in, on this process's terminal. Says how that went, and returns whether it did. */
    static boolean logIn(
            Terminal terminal, Project project, Path state, List<AgentProgram> programs, List<String> arguments)
            throws IOException, InterruptedException {
        Path root = StateFolder.makePrivate(state);
        Confiner confiner = new Confiner(project, root, StateFolder.project(root, project.name()), List::of);
        for (AgentProgram program : programs) {
            String name = Words.of(program.type());
            terminal.out()
                    .println("Logging " + name + " in for project " + project.name()
                            + ". Your own login stays as it is.");
            terminal.flush();
            Optional<String> failure = OwnLogin.make(program, arguments, confiner, terminal.environment());
            if (failure.isPresent()) {
                terminal.err().println("sluice: " + failure.orElseThrow() + ". Sluice's login wasn't changed.");
                return false;
            }
            terminal.out()
                    .println(
                            OwnLogin.isUsed(project, program.type(), terminal.environment())
                                    ? "The project's jobs will use this login of " + name + "."
                                    : "The login is kept, but jobs won't get it while " + name
                                            + " has a key or another provider.");
        }
        return true;
    }
}
