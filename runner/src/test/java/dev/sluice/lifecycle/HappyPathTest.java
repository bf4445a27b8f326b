package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.Verify;
import dev.sluice.workflow.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HappyPathTest extends ShopTest {
    @Test
    void aCardGoesFromReadyToAClosedAndArchivedDone() throws IOException {
        shop.next(Stage.LESSONS, job -> {
            Shop.write(job, "smuggled.txt", "unreviewed");
            return Shop.write(job, "AGENTS.md", "Run the linter.\n");
        });

        String key = shop.run("Add a basket");

        shop.assertDone(key);
        assertThat(shop.moves(key)).containsExactly("Planning", "In Progress", "AI reviewing", "Done");
        assertThat(shop.assignments)
                .extracting(Assignment::stage)
                .containsExactly(Stage.PREVALIDATE, Stage.PLAN, Stage.DEVELOP, Stage.REVIEW, Stage.LESSONS);
        assertThat(shop.prompts(Stage.DEVELOP).get(0)).contains("Write one file");
        assertThat(shop.repo.files("main")).containsExactly("AGENTS.md", "README.md", "T-1.txt");
        assertThat(shop.repo.git("log", "--format=%s", "main")).isEqualTo("T-1: Add a basket\nWrite README.md");
        assertThat(shop.repo.hasBranch("agent/t-1")).isFalse();
        assertThat(shop.pr(key).labels()).containsExactly("echo:merge-ready");
        assertThat(shop.rows(key)).containsSubsequence("lessons written", "pushed", "label merge-ready", "merge");
        assertThat(shop.cards.card(key).archived()).isTrue();
        assertThat(shop.board.calls("close")).isOne();
        assertThat(shop.cards.comments(key))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("An agent is planning"),
                        last -> assertThat(last).startsWith("Done").contains(shop.repo.head("main")));
        assertThat(Files.readString(shop.dir.resolve("state/notes/shop/T-1-pr1.md")))
                .contains("# T-1: Add a basket", "Write one file");
        assertThat(shop.chat.alerts).isEmpty();
        assertThat(shop.chat.reads).hasValue(0);
    }

    @Test
    void aTicketReachesAVerifiedDoneOnTicksAloneEachWithANewEngine() throws IOException {
        Path agent = Files.writeString(shop.dir.resolve("agent.sh"), """
                echo "$SLUICE_STAGE" >> "$(dirname "$0")/calls"
                case $SLUICE_STAGE in
                  prevalidate) verdict=proceed ;;
                  plan) verdict=planned ;;
                  develop) echo basket > basket.txt; verdict=done ;;
                  review) verdict=pass ;;
                  *) verdict=done ;;
                esac
                echo "{\\"verdict\\": \\"$verdict\\"}" > "$SLUICE_ANSWER"
                """);
        shop.project
                .agent(Optional.empty())
                .agentProgram(AgentProgram.builder()
                        .type(AgentProgram.Type.COMMAND)
                        .command(List.of("sh", agent.toString()))
                        .build())
                .verify(Verify.of(
                        Verify.Type.COMMAND, "git ls-remote " + shop.repo.url() + " | grep \"$SLUICE_MERGE_SHA\""));
        String key = shop.add("Add a basket");

        assertThat(shop.tick().status()).isEqualTo(TickResult.Status.SPAWNED_WORKER);
        shop.tickUntil(() -> {
            shop.restart();
            return shop.status(key).state().equals("done");
        });

        shop.assertDone(key);
        assertThat(shop.moves(key)).endsWith("AI reviewing", "Building & Deploying", "Done");
        assertThat(Files.readAllLines(shop.dir.resolve("calls")))
                .containsExactly("prevalidate", "plan", "develop", "review", "review", "lessons");
        assertThat(shop.tick().status()).isEqualTo(TickResult.Status.NO_ELIGIBLE_ITEMS);
    }

    @Test
    void everyColumnAndLabelCanBeRenamed() {
        Map<Column, String> names =
                Map.of(Column.READY, " triage ", Column.AI_REVIEWING, "READY", Column.NEEDS_HUMAN, "ai reviewing");
        shop.project.statuses(names);
        shop.policy.labelPrefix("bot");
        shop.showPrs(pr -> pr.toBuilder().draft(true).build());
        String key = shop.cards
                .add(CardEdit.builder().title("Add a basket").column("Triage").build())
                .key();

        shop.run();

        shop.assertWaits(key, "needs_human", "not a draft");
        assertThat(shop.cards.card(key).column()).isEqualTo("AI reviewing");
        assertThat(shop.pr(key).labels()).containsExactly("bot:merge-ready");
    }
}
