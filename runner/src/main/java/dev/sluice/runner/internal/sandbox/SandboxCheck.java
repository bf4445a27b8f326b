package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.mirrors.Mirrors;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds out whether a project's sandbox works, and what its commands name that they won't find in there. */
public final class SandboxCheck {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** The proxy answers what isn't a request by itself, so this reaches no other host. */
    private static final String ASK_PROXY =
            "printf 'hello\\r\\n\\r\\n' | socat -t 50 - TCP:127.0.0.1:" + Reach.PROXY_PORT + " | grep -q ^HTTP/";

    private static final Pattern LOCAL_SERVER = Pattern.compile("\\b(?:localhost|127\\.0\\.0\\.1):(\\d{4,5})\\b");

    private final Project project;
    private final Confiner confiner;
    private final Unseen unseen;
    private final List<Diagnosis> found = new ArrayList<>();

    private SandboxCheck(Project project, Confiner confiner) {
        this.project = project;
        this.confiner = confiner;
        this.unseen = new Unseen(confiner);
    }

    public static List<Diagnosis> examine(Project project, Confiner confiner) {
        SandboxCheck check = new SandboxCheck(project, confiner);
        if (ShellCommands.startsProcesses(project)) {
            check.examine();
        }
        return check.found.stream().distinct().toList();
    }

    private void examine() {
        if (!confiner.isEnabled()) {
            add(Level.WARNING, "it is off, so whoever can write a ticket can run code with your user's rights");
            return;
        }
        confiner.problem()
                .or(this::trial)
                .ifPresentOrElse(
                        problem -> add(Level.FAILURE, problem),
                        () -> add(
                                confiner.isPrivate() ? Level.OK : Level.WARNING,
                                confiner.isPrivate()
                                        ? "jobs reach their worktree, their tools and the public network"
                                        : "jobs share this machine's network, and reach every service on it and around it"));
        if (System.getProperty("os.name").equals("Linux")) {
            examineSettings();
            ShellCommands.of(project).forEach(this::examineScript);
            programs().forEach(this::examineProgram);
            variables().forEach(this::examineVariable);
        }
    }

    private Optional<String> trial() {
        Supervised run = new Supervised(confiner.folder().resolve("trial-" + UUID.randomUUID()));
        try {
            Invocation command = Invocation.shell(confiner.isPrivate() ? ASK_PROXY : ":", Path.of("/tmp"), PATIENCE);
            Exit exit = confiner.run(run, command, Needs.of(Purpose.OPERATE));
            return exit.succeeded()
                    ? Optional.empty()
                    : Optional.of(("a trial of it and its proxy " + exit.describe() + "\n" + run.tail(1000)).strip());
        } finally {
            run.delete();
        }
    }

    private void examineSettings() {
        Stream.concat(project.sandbox().read().stream(), project.sandbox().write().stream())
                .filter(path -> !Files.exists(path))
                .forEach(path -> add(Level.WARNING, path + " is listed, but doesn't exist, so jobs won't see it"));
        Mirrors mirrors = confiner.mirrors(variables().toList());
        mirrors.warnings().forEach(warning -> add(Level.WARNING, warning));
        if (project.checkCommand().isPresent()) {
            confiner.mirrors(List.of()).warnings().stream()
                    .filter(warning -> !mirrors.warnings().contains(warning))
                    .forEach(warning -> add(Level.WARNING, "a check is passed no variable, so for it " + warning));
        }
        if (!mirrors.endpoints().isEmpty()) {
            add(Level.OK, "jobs also reach your registry mirrors: " + Reach.of(List.of(), mirrors.endpoints()));
        }
        Reach.of(project.sandbox().hosts(), mirrors.endpoints()).allowed().stream()
                .filter(host -> confiner.isPrivate()
                        && host.isLoopback()
                        && host.port().orElse(Reach.LOWEST_PORT) < Reach.LOWEST_PORT)
                .forEach(host -> add(
                        Level.WARNING,
                        "jobs can't reach " + host + ", a port below " + Reach.LOWEST_PORT
                                + " on loopback. Use another of this machine's names or addresses, or a higher port."));
    }

    private void examineScript(String setting, String script) {
        Optional<Path> start = Optional.of(project.folder().orElse(Path.of("")).toAbsolutePath())
                .filter(folder -> setting.equals(ShellCommands.PREFLIGHT));
        report(setting, unseen.in(script, start));
        if (setting.equals(ShellCommands.PREFLIGHT) || setting.startsWith("verify")) {
            // A hook or a check is as likely to mean a server that it starts itself.
            examineServers(setting, script);
        }
    }

    private void examineProgram(AgentProgram program) {
        List<String> words = Stream.concat(
                        program.command().stream(),
                        Stream.of(program.args(), program.extraArgs())
                                .flatMap(byStage -> byStage.values().stream())
                                .flatMap(List::stream))
                .toList();
        if (!words.isEmpty()) {
            report(
                    "the agent's command",
                    unseen.among(
                            words.stream().flatMap(confiner.scriptPaths(Optional.empty())::inArgument),
                            confiner.needsOfProgram(Purpose.DEVELOP, words)));
        }
    }

    /** A path is quoted only if it exists, and a server only by its port, so no secret is. */
    private void examineVariable(String name) {
        report("$" + name, unseen.among(confiner.operator().named(name).stream(), Needs.of(Purpose.DEVELOP)));
        if (!name.endsWith("_BASE_URL") && !Reach.PROXY_VARIABLES.contains(name)) {
            examineServers("$" + name, confiner.operator().environment().getOrDefault(name, ""));
        }
    }

    /** A folder may be named for the job to make its own, as {@code ~/.cache} is, so that is only a warning. */
    private void report(String subject, List<Path> paths) {
        paths.forEach(path ->
                add(Files.isDirectory(path) ? Level.WARNING : Level.FAILURE, subject + " " + Unseen.describe(path)));
    }

    private void examineServers(String subject, String text) {
        LOCAL_SERVER
                .matcher(text)
                .results()
                .filter(server -> confiner.isPrivate() && !confiner.forwards(Integer.parseInt(server.group(1))))
                .forEach(server -> add(
                        Level.WARNING,
                        subject + " names " + server.group() + ", but a job has a loopback of its own. If that server"
                                + " runs on this machine, add it to sandbox.hosts."));
    }

    private Stream<AgentProgram> programs() {
        return Stream.concat(Stream.of(project.agentProgram()), project.agentProgram().stages().values().stream())
                .filter(program -> project.agent().isEmpty());
    }

    private Stream<String> variables() {
        return Stream.of(
                        programs().flatMap(program -> program.env().stream()),
                        project.hooks().env().stream(),
                        project.verify().stream().flatMap(verify -> verify.env().stream()))
                .flatMap(names -> names)
                .distinct();
    }

    private void add(Level level, String message) {
        found.add(Diagnosis.of(project.name(), "sandbox", level, message));
    }
}
