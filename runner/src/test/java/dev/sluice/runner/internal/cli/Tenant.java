package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A user with a scratch home that holds a repository, who runs a copy of the jar. Tests that run as root make it nobody. */
final class Tenant {
    static final boolean TESTS_ARE_ROOT = System.getProperty("user.name").equals("root");

    private static final String NOBODY = "65534";

    final Path home;
    final Path shop;
    final Map<String, String> environment = new HashMap<>();

    /** The command that Sluice is started by, if any. */
    final List<String> wrapper = new ArrayList<>();

    private final Path folder;
    private final boolean dropsRoot;

    Tenant(Path folder) throws IOException {
        this(folder, true);
    }

    Tenant(Path scratch, boolean unprivileged) throws IOException {
        this.folder = scratch.toRealPath();
        this.dropsRoot = unprivileged && TESTS_ARE_ROOT;
        if (dropsRoot) {
            Programs.require("setpriv");
        }
        this.home = Files.createDirectory(folder.resolve("home"));
        this.shop = TestRepository.checkedOut(home.resolve("shop")).folder();
        Files.copy(Processes.JAR, folder.resolve("sluice.jar"));
        environment.putAll(Map.of("HOME", home.toString(), "PATH", System.getenv("PATH"), "LANG", "C.UTF-8"));
    }

    /** Writes a file in the home folder. One that begins like a script can be run. */
    Path write(String name, String text) throws IOException {
        Path file = home.resolve(name);
        Disk.write(file, text);
        return Files.setPosixFilePermissions(
                file, PosixFilePermissions.fromString(text.startsWith("#!") ? "rwx------" : "rw-------"));
    }

    /** Writes a configuration whose one project has these further lines. */
    void configure(String lines) throws IOException {
        write("shop/sluice.yaml", "poll: 1s\nprojects:\n  shop:\n    repo: .\n" + lines.indent(4));
    }

    Outcome sluice(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command(arguments))
                .directory(shop.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(Shop.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended, after%n%s", Files.readString(folder.resolve("err")))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Outcome(
                process.exitValue(), Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")));
    }

    /** Runs a command that must succeed in a terminal, types a line, and returns all that was shown. */
    String inTerminal(String line, String... arguments) {
        Programs.require("script");
        String command = command(arguments).stream().map(Invocation::quote).collect(Collectors.joining(" "));
        return Shell.run(
                shop,
                environment,
                "echo " + Invocation.quote(line) + " | script -qec " + Invocation.quote(command) + " /dev/null");
    }

    /** Hands the tenant whatever the test has written since the last command. */
    private List<String> command(String... arguments) {
        List<String> line = new ArrayList<>(wrapper);
        if (dropsRoot) {
            Shell.run(folder, "chown -hR " + NOBODY + ":" + NOBODY + " .");
            line.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        line.addAll(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                folder.resolve("sluice.jar").toString()));
        line.addAll(List.of(arguments));
        return line;
    }
}
