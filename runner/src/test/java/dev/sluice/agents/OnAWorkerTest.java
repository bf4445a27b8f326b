package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.testing.TemporalServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real programs in a worker's sandbox, with a key or a login that the engine doesn't have. */
class OnAWorkerTest extends SandboxLab {
    private static final int TEMPORAL = 7233;

    private Doorway doorway;

    @BeforeEach
    void reachTemporal() throws IOException {
        doorway = new Doorway(URI.create("grpc://" + TemporalServer.shared().address()));
        sockets.put(TEMPORAL, doorway.socket());
    }

    @AfterEach
    void closeDoorway() throws IOException {
        if (doorway != null) {
            doorway.close();
        }
    }

    @Test
    void claudeTakesATicketThroughWithTheWorkersKey() throws IOException, InterruptedException {
        onWorkers("agent: {" + agent(AgentProgram.Type.CLAUDE) + "}");
        model.script(Stage.DEVELOP, shell("echo cart >cart.txt"));
        begin("worker");
        variables.remove("ANTHROPIC_API_KEY");

        work();

        assertThat(status().get(0).path("state").asText()).isEqualTo("pr_open");
        assertThat(repository.show(BRANCH, "cart.txt")).isEqualTo("cart\n");
        assertThat(sluice("logs", "T-1")).contains("$ echo cart >cart.txt", "Answer: pass");
    }

    @Test
    void codexUsesTheWorkersLoginWhoseTokenIsNeitherPushedNorShown() throws IOException, InterruptedException {
        editCodexConfig(text -> text.replace("env_key = \"CODEX_API_KEY\"", "requires_openai_auth = true"));
        onWorkers("agent: {" + withoutKey(AgentProgram.Type.CODEX) + "}");
        assertThat(typing("made-up-stored-key\n", "login", "--state", "worker", "--", "--with-api-key"))
                .as(printed())
                .isZero();
        model.script(Stage.DEVELOP, shell("tee copy.txt <~/.codex/auth.json"));
        begin("worker", "--state", "worker");

        work();

        assertThat(model.lastTurn(Stage.DEVELOP).results().get(0)).contains("made-up-stored-key");
        assertThat(projectFolder().resolve("sandbox/login")).doesNotExist();
        assertThat(repository.hasBranch(BRANCH)).isFalse();
        assertThat(sluice("explain", "T-1")).contains("copy.txt holds the value of (a worker's secret)");
        assertThat(sluice("logs", "T-1")).contains("(the agent's login)").doesNotContain("made-up-stored-key");
        assertThat(sluice("diff", "T-1")).contains("copy.txt").doesNotContain("made-up-stored-key");
        assertThat(TemporalServer.shared().stored().contains("made-up-stored-key"))
                .isFalse();
    }

    @Test
    void geminiReviewsAsOneStagesAgent() throws IOException, InterruptedException {
        onWorkers("agent: {" + agent(AgentProgram.Type.CLAUDE) + ", stages: {review: {type: acp, command: ['"
                + RealPrograms.pinned(AgentProgram.Type.ACP) + "', --acp], env: [GEMINI_API_KEY], models: small}}}");
        model.script(Stage.DEVELOP, shell("echo cart >cart.txt"));
        model.script(Stage.REVIEW, shell("wc -c cart.txt"));
        variables.putAll(Map.of("GEMINI_API_KEY", "made-up-gemini-key", "GOOGLE_GEMINI_BASE_URL", MODEL));
        begin("worker");
        variables.remove("GEMINI_API_KEY");

        work();

        assertThat(status().get(0).path("state").asText()).isEqualTo("pr_open");
        assertThat(sluice("logs", "T-1")).contains("$ wc -c cart.txt\n    5 cart.txt", "Answer: pass");
    }

    private void onWorkers(String agent) throws IOException {
        configure(agent);
        Files.writeString(
                root.resolve("sluice.yaml"),
                "executor: {type: temporal, address: '127.0.0.1:%d', queue: q%s}%n"
                        .formatted(TEMPORAL, UUID.randomUUID()),
                StandardOpenOption.APPEND);
    }
}
