package dev.sluice.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.simulators.model.Reply;
import dev.sluice.simulators.model.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, with the real Gitea as board and forge, and the real Claude Code in the sandbox. */
@Timeout(900)
class PipelineOnGiteaIT extends SandboxLab {
    @Test
    void twoTicketsReachDoneThroughRedCiAReviewAConflictAndARestart(@TempDir Path teams)
            throws IOException, InterruptedException {
        GiteaTrial trial = new GiteaTrial(teams, "Todo", "Backlog", "In Progress", "In Review", "Done");
        try (Doorway gitea = new Doorway(trial.repository.endpoint())) {
            sockets.put(trial.repository.endpoint().getPort(), gitea.socket());
            variables.put("CLASSPATH", System.getProperty("sluice.jar"));
            variables.put("GITEA_TOKEN", trial.repository.bot().token());
            configure(
                    root,
                    trial.repository.url(),
                    "agent: {" + agent(AgentProgram.Type.CLAUDE) + "}",
                    "board: " + trial.service(", label: sluice"),
                    "forge: " + trial.service("") + "\npoll: 2s");
            model.script(Stage.DEVELOP, Reply.shell(GiteaTrial.WORK + "; env; git config --list"));

            sluice("run", "--until-idle");
            assertThat(trial.isIn(1, "In Review")).as(printed()).isTrue();
            Process second = begin("run");
            trial.reworkAndApproveFirst(() -> trial.isIn(1, "In Review"));
            second.descendants().forEach(ProcessHandle::destroyForcibly);
            second.destroyForcibly().waitFor();
            trial.assertTokenIsNowhereIn(root);
            sluice("run", "--until-idle");
            // Gitea may still be checking the last push.
            await().atMost(PATIENCE).pollInSameThread().untilAsserted(() -> sluice("merge", "#1"));
            begin("run");
            trial.awaitColumn(1, "Done");
            trial.approveSecond();
            await().atMost(PATIENCE)
                    .ignoreException(IllegalStateException.class)
                    .untilAsserted(() -> trial.repository
                            .owner()
                            .post(trial.repository.at("/pulls/4/merge"), Map.of("Do", "squash")));
            trial.awaitColumn(2, "Done");
        }

        trial.assertDelivered(calls(Stage.DEVELOP));
        assertThat(calls(Stage.REVIEW)).hasSize(5);
        assertThat(model.turns().toString())
                .contains("PATH=")
                .doesNotContain(trial.repository.bot().token());
        trial.assertTokenIsNowhereIn(root);
    }

    private List<String> calls(Stage stage) {
        return model.turns().stream()
                .filter(turn -> turn.stage().equals(Optional.of(stage))
                        && turn.results().isEmpty())
                .map(Turn::prompt)
                .toList();
    }
}
