package dev.sluice.runner.internal.agent;

import dev.sluice.runner.Project;
import dev.sluice.runner.internal.process.Command;
import dev.sluice.runner.internal.process.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Looks for a project's agent program, without running it. */
public final class AgentCheck {
    private AgentCheck() {}

    /** Why the agent couldn't be started, and how to mend that. */
    public static Optional<String> problem(Project project) {
        if (project.agent().isPresent()) {
            return Optional.empty();
        }
        String program = Dialect.program(project.agentProgram()).get(0);
        Optional<Path> found = Environment.findProgram(program);
        if (found.isPresent()) {
            return interpreterProblem(found.orElseThrow()).or(AgentCheck::supervisorProblem);
        }
        if (!program.contains("/")) {
            return Optional.of("the agent's program '" + program
                    + "' isn't on the PATH. Install it, or give its full path in agent.command.");
        }
        return Optional.of(
                Files.isRegularFile(Path.of(program))
                        ? "the agent's program " + program + " isn't executable. Run: chmod +x "
                                + Command.quote(program)
                        : "the agent's program " + program + " doesn't exist. Correct agent.command.");
    }

    private static Optional<String> interpreterProblem(Path program) {
        try (InputStream bytes = Files.newInputStream(program)) {
            String start = new String(bytes.readNBytes(256), StandardCharsets.UTF_8);
            String firstLine = start.split("\n", 2)[0];
            return firstLine.startsWith("#!") && firstLine.endsWith("\r")
                    ? Optional.of("the agent's script " + program
                            + " has Windows line endings, so it can't be run. Save it with LF.")
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.of("the agent's program " + program + " can't be read: " + e);
        }
    }

    private static Optional<String> supervisorProblem() {
        if (Environment.findProgram("ps").isEmpty()) {
            return Optional.of(
                    "ps isn't on the PATH, and Sluice needs it to find all of a job's processes. Install procps.");
        }
        return Environment.findProgram("setsid")
                        .or(() -> Environment.findProgram("perl"))
                        .isEmpty()
                ? Optional.of(
                        "neither setsid nor perl is on the PATH, and a job needs one to outlive Sluice. Install either.")
                : Optional.empty();
    }
}
