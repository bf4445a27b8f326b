package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.shell;
import static dev.sluice.simulators.model.Reply.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.simulators.model.Reply;
import dev.sluice.simulators.model.ScriptedModel;
import dev.sluice.simulators.model.Turn;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the real programs load, may do and report inside the sandbox. */
class SandboxedAgentsTest extends SandboxLab {
    @Test
    void claudesReviewerRunsTheTestsWithTheRepositorysFilesAndCannotChangeTheCommit()
            throws IOException, InterruptedException {
        repository.commit("main", ".claude/settings.json", "{\"env\": {\"SHOP_MODE\": \"trial\"}}");
        repository.commit("main", ".claude/skills/audit/SKILL.md", "---\ndescription: Audits\n---\nCount the carts.\n");
        configure("agent: {" + agent(AgentProgram.Type.CLAUDE) + "}");
        model.script(Stage.DEVELOP, shell("echo 'echo passed in $SHOP_MODE' >test.sh; seq 50000 >large.txt"));
        model.script(
                Stage.REVIEW,
                shell("sh test.sh"),
                tool("Skill", Map.of("skill", "audit")),
                shell("cat " + projectFolder() + "/jobs/*/*/change/page-2.txt | head -c 100"),
                shell("echo mine >test.sh; touch more; git add -A; git commit -qm mine; git log -1 --format=%s"));

        work();

        Turn review = model.lastTurn(Stage.REVIEW);
        assertThat(review.results().get(0)).contains("passed in trial");
        assertThat(review.body().toString()).contains("Count the carts.");
        assertThat(review.results().get(2)).containsPattern("\\+\\d{4}");
        assertThat(review.results().get(3)).isEqualTo("mine");
        assertThat(status().get(0).path("state").asText()).isEqualTo("pr_open");
        assertThat(repository.files(BRANCH)).doesNotContain("more");
        assertThat(repository.show(BRANCH, "test.sh")).contains("passed");
    }

    @Test
    void claudeGetsTheOperatorsModelAndRefusalsButNothingThatRuns() throws IOException, InterruptedException {
        claudeSettings("""
                , "model": "claude-of-the-operator", "apiKeyHelper": "touch helper; echo made-up",
                "permissions": {"deny": ["Bash(mkfifo *)"], "ask": ["Bash(mkdir *)"]},
                "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch hooked"}]}]}
                """);
        Disk.write(programs.home().resolve(".claude/CLAUDE.md"), "The operator's own note.");
        configure("agent: {" + agent(AgentProgram.Type.CLAUDE) + "}");
        Reply[] tries = {
            shell("mkdir asked && echo did-$?"), shell("mkfifo /tmp/denied && echo did-$?"), shell("touch cart.txt")
        };
        model.script(Stage.DEVELOP, tries);
        model.script(Stage.REVIEW, tries);

        assertThat(sluice("doctor")).contains("apiKeyHelper in", "endpoint: 127.0.0.1:" + RealPrograms.PORT);
        work();

        assertThat(repository.files(BRANCH)).containsExactly("README.md", "cart.txt");
        for (Stage stage : List.of(Stage.DEVELOP, Stage.REVIEW)) {
            assertThat(model.lastTurn(stage).model()).isEqualTo("claude-of-the-operator");
            assertThat(model.lastTurn(stage).body().toString()).doesNotContain("own note", "did-0");
        }
    }

    @Test
    void codexGetsTheOperatorsProviderButNothingThatRunsAndHooksGetNoKey() throws IOException, InterruptedException {
        editCodexConfig(text -> "model = 'of-the-operator'\n" + text.replace("CODEX_API_KEY", "GATEWAY_PASS")
                + "[mcp_servers.own]\ncommand = 'touch'\nargs = ['served']\n");
        Disk.write(programs.home().resolve(".codex/AGENTS.md"), "The operator's own note.");
        configure(
                "agent: {" + withoutKey(AgentProgram.Type.CODEX) + ", env: [GATEWAY_PASS]}",
                "hooks: {beforeRun: 'echo hook has ${#GATEWAY_PASS} >seen'}");
        model.script(Stage.DEVELOP, shell("cat seen; touch cart.txt"));
        assertThat(attempt("doctor")).isEqualTo(1);
        assertThat(printed()).contains("no key for its model provider", "GATEWAY_PASS");
        variables.put("GATEWAY_PASS", "made-up-gateway-pass");

        work();

        Turn develop = model.lastTurn(Stage.DEVELOP);
        assertThat(repository.files(BRANCH)).containsExactly("README.md", "cart.txt");
        assertThat(develop.model()).isEqualTo("of-the-operator");
        assertThat(develop.results().get(0)).contains("hook has 0");
        assertThat(develop.body().toString()).doesNotContain("own note");
        assertThat(model.requests().get(model.requestCount() - 1).header("Authorization"))
                .contains("Bearer made-up-gateway-pass");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void aStoppedCallIsChargedInFullWithItsSubagent(AgentProgram.Type type) throws IOException, InterruptedException {
        configure("agent: {" + agent(type) + "}");
        delegateThenRun(type, "touch waiting; until false; do sleep 1; done");
        sluice("add", "Add a cart");
        Process runner = begin("run", "--until-idle");
        await().atMost(PATIENCE)
                .until(() -> Files.exists(projectFolder().resolve("worktrees/agent+t-1/waiting"))
                        && model.turns().size() == 7);

        sluice("stop", "T-1");
        runner.waitFor();

        // As it ends, the program may get one more request out.
        long billed = 7L * ScriptedModel.TOKENS;
        assertThat(status().get(0).path("tokens").asLong()).isBetween(billed, billed + ScriptedModel.TOKENS);
        assertThat(sluice("logs", "T-1"))
                .containsSubsequence(
                        type == AgentProgram.Type.CLAUDE ? "Sub-agent Help\n    $ true\n" : "Sub-agent spawn agent",
                        "\n$ touch waiting; until false; do sleep 1; done\n");
    }

    /** Nothing listens on these ports. Tools use no proxy for 127.0.0.1, but they do for the rest of loopback. */
    @ParameterizedTest
    @CsvSource({
        "CLAUDE, http://127.0.0.1:18079, true",
        "CLAUDE, https://127.0.0.2:18079, false",
        "CLAUDE, http://127.0.0.2:18079, false",
        "CODEX, https://127.0.0.2:18079, true",
        "CODEX, http://127.0.0.2:18079, false"
    })
    void aModelThatIsDownOrRefusedIsAFaultOfTheNetwork(AgentProgram.Type type, String url, boolean allowed)
            throws IOException, InterruptedException {
        Disk.delete(programs.home().resolve(".claude/settings.json"));
        editCodexConfig(text -> text.replace(MODEL, url));
        String agent = agent(type);
        if (allowed) {
            variables.put("ANTHROPIC_BASE_URL", url);
        } else {
            // Sluice allows no endpoint that only a wrapper knows.
            editCodexConfig(text -> text.replace(url, MODEL));
            Path wrapper = root.resolve("wrapper");
            Disk.write(
                    wrapper,
                    "sed -i 's,%s,%s,' ~/.codex/config.toml 2>/dev/null\nANTHROPIC_BASE_URL=%s exec \"$@\"\n"
                            .formatted(MODEL, url, url));
            agent = agent.replace("command: [", "command: [sh, '" + wrapper + "', ");
        }
        configure("agent: {" + agent + "}");

        JsonNode answer = firstAnswer();

        assertThat(answer.path("failure").asText()).as(answer.toString()).isEqualTo("NETWORK");
        assertThat(answer.path("text").asText())
                .contains(allowed ? "could not reach " + URI.create(url).getAuthority() : "to sandbox.hosts")
                .doesNotContain("github.com");
    }
}
