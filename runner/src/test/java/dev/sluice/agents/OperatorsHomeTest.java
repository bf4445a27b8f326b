package dev.sluice.agents;

import static dev.sluice.simulators.model.Reply.shell;
import static dev.sluice.simulators.model.Reply.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.simulators.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What Sluice reads in the home folder: the programs' records of what they used, and the operator's own settings. */
class OperatorsHomeTest extends CommandLineLab {
    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void aStoppedCallIsChargedInFullWithItsSubagent(AgentProgram.Type type) throws IOException, InterruptedException {
        configure("agent: {" + agent(type) + "}");
        delegateThenRun(type, "touch \"$TMPDIR/waiting\"; until false; do sleep 1; done");
        sluice("add", "Add a cart");
        sluice("tick", "--no-chain");
        await().atMost(PATIENCE)
                .until(() -> Files.exists(root.resolve("tmp/waiting"))
                        && model.turns().size() == 7);

        sluice("stop", "T-1");
        sluice("run", "--until-idle");

        JsonNode ticket = status().get(0);
        // As it ends, the program may get one more request out.
        long billed = 7L * ScriptedModel.TOKENS;
        assertThat(ticket.path("tokens").asLong()).isBetween(billed, billed + ScriptedModel.TOKENS);
        // Claude's default model costs $4 a million tokens in, and $20 out.
        double usd = 7 * (ScriptedModel.INPUT_TOKENS * 4 + ScriptedModel.OUTPUT_TOKENS * 20) / 1e6;
        assertThat(ticket.path("costUsd").asDouble())
                .isBetween(type == AgentProgram.Type.CLAUDE ? usd - 0.001 : 0, usd + 0.02);
    }

    @Test
    void whatTheOperatorWantsToBeAskedAboutIsRefused() throws IOException, InterruptedException {
        configure("agent: {" + agent(AgentProgram.Type.CLAUDE) + "}");
        Disk.write(
                programs.home().resolve(".claude/settings.json"),
                "{\"permissions\": {\"ask\": [\"Bash(mkdir *)\", \"Edit(asked.txt)\"]}}");
        String asked = root.resolve(".sluice/projects/shop/worktrees/agent+t-1/asked.txt")
                .toString();
        model.script(
                Stage.DEVELOP,
                shell("mkdir asked && touch asked/file"),
                tool("Write", Map.of("file_path", asked, "content", "")),
                shell("touch cart.txt"));

        sluice("add", "Add a cart");
        sluice("run", "--until-idle");

        assertThat(repository.files(BRANCH)).containsExactly("README.md", "cart.txt");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLAUDE", "CODEX"})
    void doctorAsksTheProgramWhetherItHasALogin(AgentProgram.Type type) throws IOException, InterruptedException {
        configure("agent: {" + agent(type) + "}");
        assertThat(sluice("doctor")).contains("Ready");

        String launcher = Files.readString(programs.launcher(type));
        Files.writeString(programs.launcher(type), launcher.replaceAll("\\w+_API_KEY=made-up", ""));
        assertThat(attempt("doctor")).isEqualTo(1);
        assertThat(root.resolve("out")).content().containsAnyOf("not logged in", "no key");
    }

    @Test
    void cargoAndGradleKeepTheOperatorsSettingsUnderCodex() throws IOException, InterruptedException {
        configure("agent: {" + agent(AgentProgram.Type.CODEX) + "}");
        Disk.write(programs.home().resolve(".cargo/config.toml"), "# cargo's mirror\n");
        Disk.write(programs.home().resolve(".gradle/gradle.properties"), "# gradle's proxy\n");
        model.script(
                Stage.DEVELOP,
                shell("cat $CARGO_HOME/config.toml $GRADLE_USER_HOME/gradle.properties; echo $MAVEN_OPTS | tee new"),
                shell("echo mine >>$CARGO_HOME/config.toml"));

        sluice("add", "Add a cart");
        sluice("run", "--until-idle");

        assertThat(model.lastTurn(Stage.DEVELOP).results().get(0))
                .contains("cargo's mirror", "gradle's proxy", "/.sluice/projects/shop/caches/maven/repository");
        assertThat(programs.home().resolve(".cargo/config.toml")).hasContent("# cargo's mirror");
    }
}
