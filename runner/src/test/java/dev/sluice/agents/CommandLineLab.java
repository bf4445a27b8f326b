package dev.sluice.agents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.cli.Main;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** Runs the command line in a process of its own, which shares the agents' scratch home and has nothing else. */
abstract class CommandLineLab extends AgentLab {
    private Path folder;
    private Process process;

    @AfterEach
    void endSluice() throws InterruptedException {
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
    }

    /** The settings are the project's other keys, each on a line of its own. */
    void configure(Path folder, String repo, String... settings) {
        this.folder = folder;
        Disk.write(
                folder.resolve("sluice.yaml"),
                "projects:\n  shop:\n    repo: " + repo + "\n    sandbox: {enabled: false}\n    "
                        + String.join("\n    ", settings) + "\n");
    }

    void configure(String... settings) {
        configure(root, repository.url(), settings);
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
        ProcessBuilder builder = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        Main.class.getName())
                .directory(folder.toFile())
                .redirectOutput(root.resolve("out").toFile())
                .redirectError(root.resolve("err").toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH", System.getenv("PATH"),
                        "HOME", programs.home().toString(),
                        "LANG", "C.UTF-8",
                        "CLASSPATH", System.getProperty("java.class.path")));
        process = builder.start();
        return process.waitFor();
    }

    JsonNode status() throws IOException, InterruptedException {
        return new ObjectMapper().readTree(sluice("status", "--json"));
    }
}
