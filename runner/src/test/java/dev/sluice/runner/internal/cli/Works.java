package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.cli.Processes.Running;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.StreamSupport;

/** A folder with several projects and an agent that records its calls. Its first argument is the project's name. */
final class Works {
    private static final String AGENT = """
            #!/bin/sh
            here=$(dirname "$0") project=$1
            cat >/dev/null
            echo "$project $SLUICE_TICKET $SLUICE_STAGE" >>"$here/calls"
            %s
            case $SLUICE_STAGE in
              prevalidate) verdict=proceed ;;
              plan) verdict=planned ;;
              develop) echo work >>"$SLUICE_TICKET.txt"; verdict=done ;;
              review) verdict=pass ;;
              *) verdict=done ;;
            esac
            echo "{\\"verdict\\": \\"$verdict\\", \\"lane\\": \\"small\\"}" >"$SLUICE_ANSWER"
            """;

    private final Path folder;

    /** The agent runs these lines of shell before it answers. */
    Works(Path folder, String first) throws IOException {
        this.folder = folder;
        Files.createFile(folder.resolve("calls"));
        Path agent = Files.writeString(folder.resolve("agent.sh"), AGENT.formatted(first));
        assertThat(agent.toFile().setExecutable(true)).isTrue();
    }

    void configure(String yaml) throws IOException {
        Files.writeString(folder.resolve("sluice.yaml"), yaml);
    }

    Outcome sluice(String... args) {
        return Shop.run(folder, false, args);
    }

    List<JsonNode> tickets() {
        return StreamSupport.stream(sluice("status", "--json").json().spliterator(), false)
                .toList();
    }

    List<String> calls() {
        try {
            return Files.readAllLines(folder.resolve("calls"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> stages(String project, String key) {
        String prefix = project + " " + key + " ";
        return calls().stream()
                .filter(call -> call.startsWith(prefix))
                .map(call -> call.substring(prefix.length()))
                .toList();
    }

    /** The command lines that name this folder, as those of agents, supervisors and git do. */
    List<String> processes() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> process.info().commandLine().stream())
                .filter(command -> command.contains(folder.getFileName().toString()))
                .toList();
    }

    static void awaitLine(Running run, String text) {
        await().atMost(Shop.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .failFast(() -> assertThat(run.process().isAlive())
                        .as("alive, after%n%s", run.err())
                        .isTrue())
                .untilAsserted(() ->
                        assertThat(run.err() + Files.readString(run.outFile())).contains(text));
    }

    static void assertSound(Path database) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
                Statement statement = connection.createStatement()) {
            try (ResultSet verdict = statement.executeQuery("PRAGMA integrity_check")) {
                assertThat(verdict.getString(1)).isEqualTo("ok");
            }
            try (ResultSet dangling = statement.executeQuery("PRAGMA foreign_key_check")) {
                assertThat(dangling.next()).isFalse();
            }
        }
    }
}
