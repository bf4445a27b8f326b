package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.process.Command;
import dev.sluice.runner.internal.process.Environment;
import dev.sluice.runner.internal.sandbox.Confiner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds out whether the programs that a project's stages call could do a job. */
public final class AgentCheck {
    private AgentCheck() {}

    /** What is wrong, and how to mend it. */
    record Problem(Level level, String message) {}

    /** At least one diagnosis for each program. {@code environment} is this process's. */
    public static List<Diagnosis> examine(Project project, Confiner confiner, Map<String, String> environment) {
        AgentProgram main = project.agentProgram();
        if (project.agent().isPresent()) {
            return List.of(diagnosis(project, "agent", Optional.empty()));
        }
        List<Stage> called = CalledStages.of(project);
        List<Diagnosis> found = new ArrayList<>();
        called.stream()
                .filter(stage -> !main.stages().containsKey(stage))
                .findFirst()
                .ifPresent(stage ->
                        found.addAll(diagnoses(project, "agent", new Login(main, stage, confiner, environment))));
        unused(main, called).ifPresent(problem -> found.add(diagnosis(project, "agent", Optional.of(problem))));
        main.stages().forEach((stage, own) -> {
            String subject = stage.key() + " agent";
            if (called.contains(stage)) {
                found.addAll(diagnoses(project, subject, new Login(own, stage, confiner, environment)));
            } else {
                found.add(diagnosis(
                        project,
                        subject,
                        warning("it is never called, since this project has no " + stage.key() + " stage")));
            }
            unused(own, List.of(stage))
                    .ifPresent(problem -> found.add(diagnosis(project, subject, Optional.of(problem))));
            if (configuredStages(main).contains(stage)) {
                found.add(diagnosis(
                        project,
                        subject,
                        warning("it inherits no models, args, extraArgs or effort. Move those for " + stage.key()
                                + " to agent.stages." + stage.key() + ".")));
            }
        });
        return found;
    }

    private static List<Stage> configuredStages(AgentProgram program) {
        return Stream.of(program.models(), program.args(), program.extraArgs(), program.effort())
                .flatMap(byStage -> byStage.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private static Optional<Problem> unused(AgentProgram program, List<Stage> called) {
        String stages = configuredStages(program).stream()
                .filter(stage -> !called.contains(stage))
                .map(Words::of)
                .collect(Collectors.joining(", "));
        return stages.isEmpty()
                ? Optional.empty()
                : warning("it has settings for " + stages + ", but isn't called for that");
    }

    private static Optional<Problem> warning(String message) {
        return Optional.of(new Problem(Level.WARNING, message));
    }

    private static Diagnosis diagnosis(Project project, String subject, Optional<Problem> problem) {
        return Diagnosis.builder()
                .project(project.name())
                .subject(subject)
                .level(problem.map(Problem::level).orElse(Level.OK))
                .message(problem.map(Problem::message).orElse("the agent can be started"))
                .build();
    }

    private static List<Diagnosis> diagnoses(Project project, String subject, Login login) {
        try {
            Optional<Problem> problem = whyItCannotStart(
                            Dialect.program(login.program()).get(0))
                    .map(reason -> new Problem(Level.FAILURE, reason))
                    .or(login::problem);
            return Stream.concat(Stream.of(problem), login.remarks().stream().map(Optional::of))
                    .map(found -> diagnosis(project, subject, found))
                    .toList();
        } catch (UsageException badSettings) {
            Problem problem = new Problem(Level.FAILURE, String.valueOf(badSettings.getMessage()));
            return List.of(diagnosis(project, subject, Optional.of(problem)));
        }
    }

    private static Optional<String> whyItCannotStart(String program) {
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
