package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.shell;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.simulators.model.Reply;
import dev.sluice.simulators.model.Turn;
import dev.sluice.testing.RichRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tickets from the board to main, with the real programs in the sandbox. */
class WorkflowsTest extends SandboxLab {
    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void thePipelineMergesWorkOnLfsSubmodulesAndEncryptedFiles(AgentProgram.Type type)
            throws IOException, InterruptedException {
        RichRepository rich = new RichRepository(Files.createDirectory(root.resolve("rich")));
        configure(rich.workingCopy(), rich.url(), "agent: {" + agent(type) + "}");
        model.script(
                Stage.DEVELOP,
                shell("cat logo.bin lib/lib.txt db.secret; git describe; echo \"changes: $(git status --porcelain).\""),
                shell("echo more >>logo.bin; echo icon >icon.bin; echo more >>db.secret; echo hush >api.secret"),
                shell("git add -A && git status --porcelain"));

        sluice("add", "Add an icon");
        sluice("run", "--until-idle");
        sluice("merge", "T-1");
        sluice("run", "--until-idle");

        List<String> results = model.lastTurn(Stage.DEVELOP).results();
        assertThat(results.get(0)).contains("logo.bin\nlib.txt\ndb.secret\nv1.0\nchanges: .");
        assertThat(results.get(2)).contains("A  api.secret\nM  db.secret\nA  icon.bin\nM  logo.bin");
        JsonNode ticket = status().get(0);
        assertThat(ticket.path("state").asText()).isEqualTo("merged");
        assertThat(ticket.path("tokens").asLong()).isEqualTo(model.billedTokens());
        assertThat(rich.inFreshClone("cat logo.bin icon.bin lib/lib.txt db.secret api.secret; git status --porcelain"))
                .isEqualTo("logo.bin\nmore\nicon\nlib.txt\ndb.secret\nmore\nhush");
        assertThat(rich.inFreshClone("git show HEAD:icon.bin; git show HEAD:api.secret | grep -ac GITCRYPT"))
                .startsWith("version https://git-lfs")
                .endsWith("\n1");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void theLifecycleTakesATicketThroughAllSevenStagesToDone(AgentProgram.Type type)
            throws IOException, InterruptedException {
        configure(
                "workflow: lifecycle",
                "agent: {" + agent(type) + "}",
                "forge: {type: local, checkCommand: test -f cart.txt}",
                "verify: {type: agent, command: echo live}");
        model.script(
                Stage.DEVELOP, shell("echo cart >cart.txt"), new Reply.Answer(Map.of("text", "I added the cart.")));
        Map<String, ?> finding =
                Map.of("title", "No total", "detail", "Add it", "file", "cart.txt", "line", 1, "blocking", true);
        model.script(Stage.REVIEW, new Reply.Answer(Map.of("verdict", "fail", "findings", List.of(finding))));
        model.script(Stage.REFUTE, new Reply.Answer(Map.of("verdict", "refuted")));
        model.script(Stage.WATCH, shell("./sluice-verify"));

        sluice("add", "Add a cart");
        sluice("run", "--until-idle");

        JsonNode ticket = status().get(0);
        assertThat(ticket.path("column").asText()).as(ticket.toString()).isEqualTo("Done");
        assertThat(ticket.path("tokens").asLong()).isEqualTo(model.billedTokens());
        assertThat(ticket.path("costUsd").asDouble() > 0).isEqualTo(type == AgentProgram.Type.CLAUDE);
        assertThat(new ObjectMapper().readTree(sluice("report", "--json")).findValuesAsText("model"))
                .containsExactlyInAnyOrderElementsOf(
                        model.turns().stream().map(Turn::model).distinct().toList());
        assertThat(repository.show("main", "cart.txt")).isEqualTo("cart\n");
        assertThat(model.turns().stream().flatMap(turn -> turn.stage().stream()).distinct())
                .containsExactly(Stage.values());
        assertThat(model.lastTurn(Stage.DEVELOP).prompt()).contains("test -f cart.txt");
        assertThat(model.lastTurn(Stage.REVIEW).prompt()).contains("I added the cart.", "passed: ");
        assertThat(model.lastTurn(Stage.WATCH).results().get(0)).contains("live");
        assertThat(sluice("logs", "T-1"))
                .containsSubsequence(
                        "$ echo cart >cart.txt\n    [exit 0]\n\nAnswer: done\nI added the cart.\n",
                        "Answer: fail\n",
                        "**No total** (blocking)",
                        "$ ./sluice-verify\n    live\n")
                .doesNotContain("{\"type\"");
    }

    @Test
    void oneAgentReviewsAnothersWork() throws IOException, InterruptedException {
        configure("agent: {" + agent(AgentProgram.Type.CLAUDE) + ", effort: {develop: max}, stages: {review: {"
                + agent(AgentProgram.Type.CODEX) + ", effort: {review: medium}, models: {review: a-reviewer}}}}");
        model.script(Stage.DEVELOP, shell("echo cart >cart.txt"));

        sluice("add", "Add a cart");
        sluice("run", "--until-idle");

        Turn develop = model.lastTurn(Stage.DEVELOP);
        Turn review = model.lastTurn(Stage.REVIEW);
        assertThat(List.of(develop.effort(), review.effort(), review.model()))
                .containsExactly("max", "medium", "a-reviewer");
        assertThat(develop.model()).startsWith("claude");
        assertThat(review.body().has("input")).as("Codex's form of request").isTrue();
        assertThat(review.prompt()).contains("CI hasn't run");
        assertThat(status().get(0).path("state").asText()).isEqualTo("pr_open");
    }
}
