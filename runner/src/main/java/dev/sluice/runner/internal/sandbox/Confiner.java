package dev.sluice.runner.internal.sandbox;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.mirrors.Mirrors;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.runner.internal.process.ShippedJar;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.proxy.UpstreamSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Puts a project's commands in their sandbox. Every command that may run an agent's code is started through it. */
public final class Confiner {
    /** These lead into the operator's home, so tools go by the fresh one instead. */
    private static final List<String> HOME_VARIABLES =
            List.of("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME");

    private final Sandbox settings;
    private final Operator operator;
    private final Path folder;
    private final Supplier<List<Path>> lent;

    /**
     * Reads and writes nothing yet.
     *
     * @param lent the folders of the project's clone that git needs in a worktree
     */
    public Confiner(Project project, Path state, Path projectFolder, Supplier<List<Path>> lent) {
        this(project, state, projectFolder, lent, List.of());
    }

    /** With further files and folders that stay hidden as the state folder does. */
    public Confiner(Project project, Path state, Path projectFolder, Supplier<List<Path>> lent, List<Path> hidden) {
        this.settings = project.sandbox();
        this.operator = Operator.of(project, state, hidden);
        this.folder = folderIn(projectFolder);
        this.lent = lent;
    }

    /** The {@link #folder()} of the project that has this folder. */
    public static Path folderIn(Path projectFolder) {
        return projectFolder.toAbsolutePath().normalize().resolve("sandbox");
    }

    public boolean isEnabled() {
        return settings.enabled();
    }

    /** Holds what lasts between the project's sandboxes. */
    public Path folder() {
        return folder;
    }

    Operator operator() {
        return operator;
    }

    /** Why no command can be confined now, with the remedy. */
    public Optional<String> problem() {
        if (!isEnabled()) {
            return Optional.empty();
        }
        return BoxLayout.refusal(settings, operator)
                .or(() -> UpstreamSettings.problems(operator.environment()).stream()
                        .filter(problem -> isPrivate())
                        .findFirst())
                .or(() -> Bubblewrap.problem(settings.network())
                        .map(reason -> "the sandbox can't start: " + reason + "\n" + Bubblewrap.WAY_OUT));
    }

    /** For a command whose failure to start mustn't count as its answer. */
    public void requireWorking() {
        problem().ifPresent(problem -> {
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, problem);
        });
    }

    /** What a shell command needs that runs in a worktree or a checkout. */
    public Needs.Builder needsOfScript(Purpose role, String script, Path worktree) {
        return Needs.of(role).worktree(worktree).programs(programsIn(script));
    }

    /** The programs outside its worktree that a shell command runs by path. */
    public List<Path> programsIn(String script) {
        return scriptPaths(Optional.empty()).programs(script);
    }

    /** What a program needs: itself, and the files among the arguments that the operator gave it. */
    public Needs.Builder needsOfProgram(Purpose role, List<String> words) {
        Needs.Builder needs = Needs.of(role);
        ProcessEnvironment.findProgram(words.get(0)).map(Path::toAbsolutePath).ifPresent(needs::addPrograms);
        words.stream()
                .flatMap(scriptPaths(Optional.empty())::inArgument)
                .filter(Files::isRegularFile)
                .forEach(needs::addPrograms);
        int script = words.indexOf("-c") + 1;
        if (words.get(0).endsWith("sh") && script > 0 && script < words.size()) {
            needs.addAllPrograms(programsIn(words.get(script)));
        }
        return needs;
    }

    ScriptPaths scriptPaths(Optional<Path> start) {
        return new ScriptPaths(operator.home(), start);
    }

    Mirrors mirrors(List<String> passedNames) {
        return Mirrors.read(
                operator.home(),
                operator.environment(),
                passedNames,
                isPrivate() ? OptionalInt.of(Reach.PROXY_PORT) : OptionalInt.empty());
    }

    /** What a command with these needs would see. */
    BoxLayout layout(Needs.Builder needs) {
        return new BoxLayout(
                settings,
                operator,
                needs.putAllHomeFiles(mirrors(List.of()).homeFiles()).build());
    }

    /** Whether a port of this machine's loopback is put on every job's. */
    boolean forwards(int port) {
        return Reach.of(settings.hosts(), mirrors(List.of()).endpoints()).forwarded().stream()
                .anyMatch(address -> address.endsWith(":" + port));
    }

    /** Runs the command in a sandbox, and waits for its end. */
    public Exit run(Supervised run, Invocation command, Needs.Builder needs) {
        return run.run(confine(run, command, needs.build()));
    }

    /** The command that runs this one in a sandbox, whose files are put in the run's folder unless it has begun. */
    public Invocation confine(Supervised run, Invocation command, Needs asked) {
        if (!isEnabled()) {
            return command;
        }
        Box box = Box.of(run);
        Mirrors mirrors = mirrors(command.passedNames());
        PackageCaches caches = PackageCaches.of(folder, asked.role());
        Needs needs = new Needs.Builder()
                .from(asked)
                .putAllHomeMounts(caches.open())
                .putHomeMounts(".gradle/caches", box.folder().resolve("gradle"))
                .addAllRead(asked.worktree().isPresent() ? lent.get() : List.of())
                .addAllRead(mirrors.certificates())
                .putAllHomeFiles(mirrors.homeFiles())
                .addAllEndpoints(mirrors.endpoints())
                .build();
        BoxLayout layout = new BoxLayout(settings, operator, needs);
        if (!run.wasLaunched()) {
            BoxFiles.write(box, layout, needs);
        }
        Reach reach = Reach.of(settings.hosts(), needs.endpoints());

        List<String> line = new ArrayList<>(List.of(
                "/bin/sh",
                box.run().resolve("outside.sh").toString(),
                ShippedJar.java().toString(),
                isPrivate() ? BoxFiles.PROXY.in(folder).toString() : "",
                reach.toString(),
                caches.gradle().toString()));
        line.addAll(Bubblewrap.isolation(settings.network()));
        line.addAll(layout.arguments(box, command.directory()));
        line.addAll(environment(layout.home(), mirrors, command));
        line.addAll(List.of(
                "/bin/sh",
                BoxLayout.RUN.resolve("inside.sh").toString(),
                isPrivate() ? Integer.toString(Reach.PROXY_PORT) : "",
                isPrivate() ? String.join(" ", reach.forwarded()) : ""));
        line.addAll(command.arguments());
        // Outside, nothing runs in the worktree, where a relative entry of the PATH would find an agent's programs.
        return command.running(line, box.folder())
                .withEnvironment(
                        Stream.concat(
                                        command.passedNames().stream(),
                                        isPrivate() ? Reach.PROXY_VARIABLES.stream() : Stream.empty())
                                .toList(),
                        command.variables());
    }

    /** None of these is a secret: those are withheld before bubblewrap starts, since a job can read its environment. */
    private List<String> environment(Path home, Mirrors mirrors, Invocation command) {
        Map<String, String> variables = new HashMap<>(mirrors.variables());
        variables.keySet().removeAll(command.passedNames());
        String user = SandboxUser.ofJobs().name();
        variables.putAll(Map.of("HOME", home.toString(), "TMPDIR", "/tmp", "USER", user, "LOGNAME", user));
        if (isPrivate()) {
            variables.putAll(Reach.variables());
        }
        List<String> arguments = new ArrayList<>();
        Stream.concat(
                        HOME_VARIABLES.stream()
                                .filter(name -> !command.passedNames().contains(name)),
                        Stream.of("CLAUDE_CONFIG_DIR", "CODEX_HOME", "OLDPWD"))
                .forEach(name -> arguments.addAll(List.of("--unsetenv", name)));
        new TreeMap<>(variables).forEach((name, value) -> arguments.addAll(List.of("--setenv", name, value)));
        return arguments;
    }

    boolean isPrivate() {
        return settings.network() == Sandbox.Network.PRIVATE;
    }
}
