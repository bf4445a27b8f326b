package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.workflow.Budget;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds out whether the programs that a project's stages call could do a job. */
public final class AgentCheck {
    private static final Problem NONE = new Problem(Level.OK, "the agent can be started");

    private final Project project;
    private final List<Diagnosis> found = new ArrayList<>();

    private AgentCheck(Project project) {
        this.project = project;
    }

    /** What is wrong, and how to mend it. */
    record Problem(Level level, String message) {}

    /** At least one diagnosis for each program. {@code environment} is this process's. */
    public static List<Diagnosis> examine(Project project, Confiner confiner, Map<String, String> environment) {
        AgentCheck check = new AgentCheck(project);
        if (project.agent().isPresent()) {
            check.add("agent", NONE);
        } else {
            check.examinePrograms(confiner, environment);
        }
        return check.found;
    }

    private void examinePrograms(Confiner confiner, Map<String, String> environment) {
        AgentProgram main = project.agentProgram();
        List<Stage> called = CalledStages.of(project);
        called.stream()
                .filter(stage -> !main.stages().containsKey(stage))
                .findFirst()
                .ifPresent(stage -> examineLogin("agent", new Login(main, stage, confiner, environment)));
        warnOfUnused("agent", main, called);
        main.stages().forEach((stage, own) -> {
            String subject = stage.key() + " agent";
            if (called.contains(stage)) {
                examineLogin(subject, new Login(own, stage, confiner, environment));
            } else {
                warn(subject, "it is never called, since this project has no " + stage.key() + " stage");
            }
            warnOfUnused(subject, own, List.of(stage));
            if (configuredStages(main).contains(stage)) {
                warn(
                        subject,
                        "it inherits no models, args, extraArgs or effort. Move those for " + stage.key()
                                + " to agent.stages." + stage.key() + ".");
            }
        });
    }

    private static List<Stage> configuredStages(AgentProgram program) {
        return Stream.of(program.models(), program.args(), program.extraArgs(), program.effort())
                .flatMap(byStage -> byStage.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private void warnOfUnused(String subject, AgentProgram program, List<Stage> called) {
        List<Stage> unused = configuredStages(program).stream()
                .filter(stage -> !called.contains(stage))
                .toList();
        if (!unused.isEmpty()) {
            warn(subject, "it has settings for " + Words.list(unused) + ", but isn't called for that");
        }
    }

    private void examineLogin(String subject, Login login) {
        try {
            Problem problem = whyItCannotStart(Dialect.program(login.program()).get(0))
                    .map(reason -> new Problem(Level.FAILURE, reason))
                    .or(login::problem)
                    .orElse(NONE);
            List<Problem> remarks = login.remarks();
            add(subject, problem);
            remarks.forEach(remark -> add(subject, remark));
            if (login.program().type() == AgentProgram.Type.ACP) {
                warnOfEstimates(subject);
            }
        } catch (UsageException badSettings) {
            add(subject, new Problem(Level.FAILURE, String.valueOf(badSettings.getMessage())));
        }
    }

    /** Whether a program reports what it uses shows only once a model has been called. */
    private void warnOfEstimates(String subject) {
        Budget budget = project.policy().budget();
        if (budget.usdPerTicket().isPresent() || budget.usdPerDay().isPresent()) {
            warn(
                    subject,
                    "if it reports no cost, as Gemini CLI doesn't, the budget in dollars is charged $5 a million tokens,"
                            + " whatever your model costs. A budget in tokens is more exact.");
        } else if (budget.tokensPerTicket().isPresent() || budget.tokensPerDay().isPresent()) {
            add(subject, new Problem(Level.OK, "if it reports no tokens, the budget is charged an estimate"));
        }
    }

    private void warn(String subject, String message) {
        add(subject, new Problem(Level.WARNING, message));
    }

    private void add(String subject, Problem problem) {
        found.add(Diagnosis.of(project.name(), subject, problem.level(), problem.message()));
    }

    private static Optional<String> whyItCannotStart(String program) {
        Optional<Path> found = ProcessEnvironment.findProgram(program);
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
                                + Invocation.quote(program)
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
        if (ProcessEnvironment.findProgram("ps").isEmpty()) {
            return Optional.of(
                    "ps isn't on the PATH, and Sluice needs it to find all of a job's processes. Install procps.");
        }
        return ProcessEnvironment.findProgram("setsid")
                        .or(() -> ProcessEnvironment.findProgram("perl"))
                        .isEmpty()
                ? Optional.of(
                        "neither setsid nor perl is on the PATH, and a job needs one to outlive Sluice. Install either.")
                : Optional.empty();
    }
}
