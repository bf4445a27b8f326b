package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.runner.internal.sandbox.Confiner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a login of Sluice's own, by the program's own dialogue in a home that holds nothing of the operator's. */
public final class OwnLogin {
    private static final Predicate<String> PASSED = Pattern.compile(
                    "PATH|USER|LOGNAME|SHELL|TERM|COLORTERM|NO_COLOR|TZ|LANG|LANGUAGE|LC_\\w+|(?i:(https?|all|no)_proxy)"
                            + "|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|SSH_(CONNECTION|TTY)"
                            + "|XDG_(CURRENT_DESKTOP|SESSION_TYPE|DATA_DIRS)|WSL_\\w+|VSCODE_IPC_HOOK_CLI")
            .asMatchPredicate()
            .or(ProcessEnvironment.CERTIFICATES::contains);

    /** These lead to the operator's keyring and settings, so only the browser gets them. */
    private static final List<String> FOR_BROWSER =
            List.of("HOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME");

    /** A version manager's shim looks for the program in these parts of the home. */
    private static final List<String> INSTALLS =
            List.of(".asdf", ".tool-versions", ".volta", ".local/share/mise", ".config/mise");

    private OwnLogin() {}

    /** One program of each built-in type that the project's stages call. */
    public static List<AgentProgram> programs(Project project) {
        return builtIn(project, CalledStages.of(project).stream());
    }

    /** Those of them that have neither a key nor a login in some stage. It runs nothing and writes nothing. */
    public static List<AgentProgram> lacking(Project project, Path projectFolder, Map<String, String> environment) {
        return builtIn(project, CalledStages.of(project).stream().filter(stage -> {
            AgentProgram program = project.agentProgram().forStage(stage);
            return project.sandbox().enabled()
                    && LoginFiles.of(program.type())
                            .filter(files -> !new LoginFolder(Confiner.folderIn(projectFolder), files).hasLogin())
                            .isPresent()
                    && needsLogin(program, stage, environment);
        }));
    }

    /** Whether any stage that calls a program of this type would use its login. */
    public static boolean isUsed(Project project, AgentProgram.Type type, Map<String, String> environment) {
        return CalledStages.of(project).stream()
                .filter(stage -> project.agentProgram().forStage(stage).type() == type)
                .anyMatch(stage -> needsLogin(project.agentProgram().forStage(stage), stage, environment));
    }

    /** Settings that can't be carried are for {@code doctor} to report. */
    private static boolean needsLogin(AgentProgram program, Stage stage, Map<String, String> environment) {
        try {
            return ModelRoute.of(program, stage, environment).needsLogin(program.env(), environment);
        } catch (UsageException unknown) {
            return true;
        }
    }

    private static List<AgentProgram> builtIn(Project project, Stream<Stage> stages) {
        Map<AgentProgram.Type, AgentProgram> byType = new LinkedHashMap<>();
        stages.map(project.agentProgram()::forStage)
                .filter(program -> project.agent().isEmpty()
                        && LoginFiles.of(program.type()).isPresent())
                .forEach(program -> byType.putIfAbsent(program.type(), program));
        return List.copyOf(byType.values());
    }

    /** Runs the dialogue on this process's terminal, and returns why it failed. The former login then stays as it was. */
    public static Optional<String> make(
            AgentProgram program, List<String> arguments, Confiner confiner, Map<String, String> environment)
            throws IOException, InterruptedException {
        if (!System.getProperty("os.name").equals("Linux")) {
            // There the program would store the login in the system's keychain, over the operator's own.
            return Optional.of("the sandbox, and so a login of Sluice's own, needs Linux");
        }
        LoginFiles files = LoginFiles.of(program.type()).orElseThrow();
        List<String> line = new ArrayList<>(Dialect.program(program));
        Optional<Path> found = ProcessEnvironment.findProgram(line.get(0));
        if (found.isEmpty()) {
            return Optional.of(
                    "the agent's program '" + line.get(0) + "' can't be found. Install it, or correct agent.command");
        }
        line.set(0, found.orElseThrow().toAbsolutePath().toString());
        line.addAll(files.arguments());
        line.addAll(arguments);

        LoginFolder login = new LoginFolder(confiner.folder(), files);
        login.open();
        Path home = Files.createTempDirectory(login.root(), "home");
        // The state folder may lie in a repository, whose settings the program would find above it.
        Path empty = Files.createTempDirectory("sluice-login");
        Runnable forget = () -> List.of(home, empty).forEach(Disk::delete);
        Thread onInterrupt = new Thread(forget);
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            ProcessBuilder dialogue =
                    new ProcessBuilder(line).directory(empty.toFile()).inheritIO();
            dialogue.environment().clear();
            dialogue.environment().putAll(furnish(home, environment));
            int status = dialogue.start().waitFor();
            if (status != 0) {
                return Optional.of(Words.of(files) + "'s login exited with status " + status);
            }
            login.tidy(confiner);
            return login.takeFrom(home) ? Optional.empty() : Optional.of(Words.of(files) + " stored no credentials");
        } finally {
            forget.run();
            withdraw(onInterrupt);
        }
    }

    private static void withdraw(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook has the same work to do.
        }
    }

    /** Prepares the scratch home, and returns the dialogue's variables. */
    private static Map<String, String> furnish(Path home, Map<String, String> environment) throws IOException {
        Path operators = new Homes(environment).user();
        for (String name : INSTALLS) {
            if (Files.exists(operators.resolve(name))) {
                Files.createDirectories(home.resolve(name).getParent());
                Files.createSymbolicLink(home.resolve(name), operators.resolve(name));
            }
        }
        Map<String, String> variables = new HashMap<>(environment);
        variables.keySet().removeIf(PASSED.negate());
        variables.put("HOME", home.toString());
        variables.put("DISABLE_AUTOUPDATER", "1");
        variables.put("BROWSER", browser(home, environment).toString());
        return variables;
    }

    /** With the scratch home, the browser would start a new profile, in which the operator isn't signed in. */
    private static Path browser(Path home, Map<String, String> environment) throws IOException {
        String own = environment
                .getOrDefault("BROWSER", "")
                .split(":", -1)[0]
                .replace("%s", "")
                .strip();
        String program = own.isEmpty() ? "xdg-open" : new File(own).exists() ? Invocation.quote(own) : own;
        String exports = FOR_BROWSER.stream()
                .filter(environment::containsKey)
                .map(name -> "export " + name + "=" + Invocation.quote(environment.getOrDefault(name, "")) + "\n")
                .collect(Collectors.joining());
        Path script = home.resolve("browser");
        Disk.write(script, "#!/bin/sh\nunset BROWSER\n" + exports + "exec " + program + " \"$@\"\n");
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }
}
