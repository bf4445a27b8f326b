package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.PluginJar;
import dev.sluice.testing.TestRepository;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A user's repository with a configuration and a scripted agent, and the command line run in this process. */
final class Shop {
    static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String AGENT = """
            #!/bin/sh
            here=$(dirname "$0")
            echo $$ >"$here/pid"
            cat >"$here/$SLUICE_STAGE.prompt"
            echo "$SLUICE_TICKET $SLUICE_STAGE" >>"$here/calls"
            printf 'working on %s \\033[2J\\n' "$SLUICE_STAGE"
            while [ -e "$here/hold" ]; do sleep 0.1; done
            case $SLUICE_STAGE in
              prevalidate) verdict=proceed ;;
              plan) verdict=planned ;;
              develop) echo "work for $SLUICE_TICKET" >>work.txt; verdict=done ;;
              review) verdict=pass ;;
              *) verdict=done ;;
            esac
            echo "{\\"verdict\\": \\"$verdict\\", \\"text\\": \\"scripted\\", \\"costUsd\\": 0.25}" >"$SLUICE_ANSWER"
            """;

    final TestRepository repository;
    final Path agent;
    private final Path outside;

    Shop(Path folder) throws IOException {
        outside = folder;
        repository = TestRepository.checkedOut(folder.resolve("my shop"));
        agent = Files.writeString(folder.resolve("agent.sh"), AGENT);
        assertThat(agent.toFile().setExecutable(true)).isTrue();
    }

    Path file(String name) {
        return repository.folder().resolve(name);
    }

    /** Writes a configuration whose one project has these further lines. */
    void configure(String... lines) throws IOException {
        Files.writeString(file("sluice.yaml"), """
                poll: 1s
                projects:
                  shop:
                    repo: .
                    sandbox: {enabled: false}
                    agent: {type: command, command: [../agent.sh]}
                """ + String.join("\n", lines).indent(4));
    }

    /** Writes a configuration whose project runs the workflow {@code docs}, from a plugin. */
    void configurePlugin() throws IOException {
        PluginJar.signOff(file("plugins/docs.jar"), "Docs", "docs");
        configure("workflow: docs");
        Files.writeString(file("sluice.yaml"), "plugins: [plugins]\n", StandardOpenOption.APPEND);
    }

    /** Makes the agent wait, once called, until {@link #release()}. */
    void hold() throws IOException {
        Files.createFile(outside.resolve("hold"));
    }

    void release() throws IOException {
        Files.deleteIfExists(outside.resolve("hold"));
    }

    /** Each call of the agent so far, as its ticket and stage. */
    List<String> calls() throws IOException {
        return Files.exists(outside.resolve("calls")) ? Files.readAllLines(outside.resolve("calls")) : List.of();
    }

    /** Whether the latest call still runs. An orphan that nobody has reaped has no command. */
    boolean agentIsAlive() throws IOException {
        return ProcessHandle.of(
                        Long.parseLong(Files.readString(outside.resolve("pid")).strip()))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    String lastPrompt(String stage) throws IOException {
        return Files.readString(outside.resolve(stage + ".prompt"));
    }

    void awaitCall(String call) {
        await().atMost(PATIENCE).until(() -> calls().contains(call));
    }

    JsonNode firstTicket() {
        return sluice("status", "--json").json().path(0);
    }

    void awaitState(String state) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .untilAsserted(
                        () -> assertThat(firstTicket().path("state").asText()).isEqualTo(state));
    }

    Outcome sluice(String... args) {
        return run(repository.folder(), false, args);
    }

    static Outcome run(Path folder, boolean coloured, String... args) {
        return run(folder, coloured, new ByteArrayOutputStream(), args);
    }

    /** Runs a command on a thread of its own. What it has printed so far is in {@code out}. */
    CompletableFuture<Outcome> start(ByteArrayOutputStream out, String... args) {
        return CompletableFuture.supplyAsync(
                () -> run(repository.folder(), false, out, args), command -> new Thread(command).start());
    }

    private static Outcome run(Path folder, boolean coloured, ByteArrayOutputStream out, String... args) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        InputStream in = new ByteArrayInputStream("from standard input".getBytes(StandardCharsets.UTF_8));
        int status = Main.run(new Terminal(in, out, err, coloured, Map.of(), folder, stop -> {}), args);
        return new Outcome(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }
}
