package dev.sluice.agents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.cli.Main;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** Runs the command line in a process of its own, which shares the agents' scratch home and has nothing else. */
abstract class CommandLineLab extends AgentLab {
    /** Further variables of the command line. */
    final Map<String, String> variables = new HashMap<>();

    private final List<Process> processes = new ArrayList<>();
    private Path folder;

    @AfterEach
    void endSluice() throws InterruptedException {
        for (Process process : processes) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
        }
    }

    /** The settings are the project's other keys, each on a line of its own. */
    void configure(Path folder, String repo, String... settings) {
        this.folder = folder;
        Disk.write(
                folder.resolve("sluice.yaml"),
                "projects:\n  shop:\n    repo: " + repo + "\n    sandbox: " + sandbox() + "\n    "
                        + String.join("\n    ", settings) + "\n");
    }

    void configure(String... settings) {
        configure(root, repository.url(), settings);
    }

    String sandbox() {
        return "{enabled: false}";
    }

    Class<?> mainClass() {
        return Main.class;
    }

    /** The words before the command line's own. */
    List<String> prefix() {
        return List.of();
    }

    /** The keys of an agent, to go between braces. */
    String agent(AgentProgram.Type type) {
        return "type: " + type + ", command: ['" + programs.launcher(type) + "']";
    }

    /** Runs a command that must succeed, and returns what it printed. */
    String sluice(String... arguments) throws IOException, InterruptedException {
        int status = attempt(arguments);
        assertThat(status).as(Files.readString(root.resolve("err"))).isZero();
        return Files.readString(root.resolve("out"));
    }

    int attempt(String... arguments) throws IOException, InterruptedException {
        return typing("", arguments);
    }

    /** Runs a command with this on its standard input, and returns its status. */
    int typing(String input, String... arguments) throws IOException, InterruptedException {
        Process process = begin(arguments);
        try (OutputStream keys = process.getOutputStream()) {
            keys.write(input.getBytes(StandardCharsets.UTF_8));
        }
        return process.waitFor();
    }

    Process begin(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        mainClass().getName())
                .directory(folder.toFile())
                .redirectOutput(root.resolve("out").toFile())
                .redirectError(root.resolve("err").toFile());
        builder.command().addAll(0, prefix());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH", System.getenv("PATH"),
                        "HOME", programs.home().toString(),
                        "LANG", "C.UTF-8",
                        "CLASSPATH", System.getProperty("java.class.path")));
        builder.environment().putAll(variables);
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    JsonNode status() throws IOException, InterruptedException {
        return new ObjectMapper().readTree(sluice("status", "--json"));
    }
}
