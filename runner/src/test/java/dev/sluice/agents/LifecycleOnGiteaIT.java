package dev.sluice.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.simulators.gitea.GiteaRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, with the real Gitea as board and forge, and a script as the agent. */
@Timeout(900)
class LifecycleOnGiteaIT extends CommandLineLab {
    private static final String AGENT = """
            here=$(dirname "$0")
            echo "$SLUICE_STAGE $SLUICE_LENS $SLUICE_TICKET $(git rev-parse HEAD)" >>"$here/calls"
            env >>"$here/environments"
            case $SLUICE_STAGE in
            prevalidate) verdict=proceed ;;
            plan) verdict=planned ;;
            review) verdict=pass ;;
            develop)
              { cat; echo END-OF-PROMPT; } >>"$here/prompts"
              while [ -e "$here/hold" ]; do sleep 0.1; done
              %s
              verdict=done ;;
            *) verdict=done ;;
            esac
            echo "{\\"verdict\\": \\"$verdict\\", \\"lane\\": \\"small\\"}" >"$SLUICE_ANSWER"
            """.formatted(GiteaTrial.WORK);

    @Test
    void twoTicketsReachDoneThroughAKillRedCiAReviewAndAConflict(@TempDir Path teams)
            throws IOException, InterruptedException {
        GiteaTrial trial = new GiteaTrial(
                teams,
                "Ready",
                "Planning",
                "In progress",
                "AI reviewing",
                "Building & Deploying",
                "Done",
                "Needs Human");
        GiteaRepository gitea = trial.repository;
        variables.put("CLASSPATH", System.getProperty("sluice.jar"));
        variables.put("GITEA_TOKEN", gitea.bot().token());
        configure(
                root,
                gitea.url(),
                "workflow: lifecycle",
                "agent: {type: command, command: [sh, '" + Files.writeString(root.resolve("agent.sh"), AGENT) + "']}",
                "board: " + trial.service(", label: sluice"),
                "forge: " + trial.service("") + "\npoll: 2s");
        Path hold = Files.createFile(root.resolve("hold"));

        Process first = begin("run");
        try {
            await().atMost(PATIENCE).until(() -> Files.exists(root.resolve("prompts")) || !first.isAlive());
            assertThat(first.isAlive())
                    .as(Files.readString(root.resolve("err")))
                    .isTrue();
            first.destroyForcibly().waitFor();
            trial.assertTokenIsNowhereIn(root);
            begin("run");
        } finally {
            Files.delete(hold);
        }
        trial.reworkAndApproveFirst(() -> gitea.labels(3).stream().anyMatch(label -> label.endsWith("merge-ready")));
        trial.approveSecond();
        trial.awaitColumn(2, "Done");
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(List.of(gitea.issue(1), gitea.issue(2)))
                    .allMatch(issue -> issue.path("state").asText().equals("closed"));
            assertThat(trial.branches()).containsExactly("main");
        });

        trial.assertDelivered(List.of(Files.readString(root.resolve("prompts")).split("END-OF-PROMPT\n", 0)));
        assertThat(Files.readAllLines(root.resolve("calls"))).doesNotHaveDuplicates();
        assertThat(List.of(gitea.pull(3), gitea.pull(4)))
                .allMatch(pull ->
                        pull.at("/merged_by/login").asText().equals(gitea.bot().login()));
        trial.assertTokenIsNowhereIn(root);
    }
}
