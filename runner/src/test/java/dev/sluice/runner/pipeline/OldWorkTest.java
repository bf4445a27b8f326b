package dev.sluice.runner.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.port.Card;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Desk;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.testing.TestRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job, a branch or a pull request serves only the ticket that made it, however its name comes round again. */
class OldWorkTest {
    @TempDir
    Path dir;

    private Rig rig;

    private void start(Desk desk) {
        rig = new Rig(dir, desk, project -> project);
        rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        writes("old.txt");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"restored", "database deleted", "folder deleted"})
    void anotherCardWithTheSameKeyGetsNoneOfIt(String loss) {
        start(new LocalDesk());
        backUp();
        String old = rig.add("Drop the prices", "Todo");
        assertThat(rig.status(old).branch()).isEqualTo("agent/t-1");
        rig.forge().close(1);
        rig.settle();

        whileStopped(() -> {
            switch (loss) {
                case "restored" -> restore();
                case "database deleted" -> Disk.delete(rig.state.resolve("sluice.db"));
                default -> Disk.delete(rig.state);
            }
        });
        writes("new.txt");
        String key = rig.add("Add a basket", "Todo");

        assertThat(key).isEqualTo(old);
        assertThat(merged(key)).containsExactly("README.md", "new.txt");
        assertThat(rig.agent.stages(key)).containsExactly(Stage.DEVELOP, Stage.REVIEW, Stage.DEVELOP, Stage.REVIEW);
        assertThat(rig.repo.files("agent/t-1")).containsExactly("README.md", "old.txt");
    }

    @Test
    void aTicketRestoredFromBeforeItsFirstJobStartsAfresh() {
        start(new LocalDesk());
        String key = rig.desk.add("Add a basket", "Todo");
        backUp();
        rig.settle();

        whileStopped(this::restore);
        writes("new.txt");

        assertThat(merged(key)).containsExactly("README.md", "new.txt");
        assertThat(rig.repo.files("agent/t-1")).contains("old.txt");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestoredTicketKeepsItsRecordedWorkButNotItsLostFuture(boolean pushed) {
        start(new LocalDesk());
        failsAfterWriting("recorded.txt");
        String key = rig.add("Add a basket", "Todo");
        backUp();
        if (pushed) {
            writes("lost.txt");
        } else {
            failsAfterWriting("lost.txt");
        }
        rig.move(key, "Todo");
        assertThat(rig.state(key)).isEqualTo(pushed ? "pr_open" : "failed");

        whileStopped(this::restore);
        writes("new.txt");
        rig.move(key, "Todo");

        assertThat(merged(key)).containsExactly("README.md", "new.txt", "recorded.txt");
        assertThat(TestRepository.gitIn(
                        rig.state.resolve("projects/shop/clone.git"), "log", "--branches", "--name-only"))
                .contains("lost.txt");
    }

    @Test
    void aCardThatIsParkedBeforeItsFirstJobLeavesTheOldWorktreeAlone() {
        start(new LocalDesk());
        backUp();
        rig.add("Drop the prices", "Todo");
        whileStopped(this::restore);

        rig.sluice().pause();
        String key = rig.add("Add a basket", "Todo");
        rig.move(key, "Backlog");

        assertThat(rig.state(key)).isEqualTo("paused");
        assertThat(rig.state.resolve("projects/shop/worktrees/agent+t-1/old.txt"))
                .exists();
    }

    @Test
    void aPersonsPushBeforeTheFirstJobIsKept() {
        start(new LocalDesk());
        String key = rig.desk.add("Add a basket", "Todo");
        rig.repo.commit("agent/t-1", "theirs.txt", "A start\n");

        assertThat(merged(key)).containsExactly("README.md", "old.txt", "theirs.txt");
        assertThat(rig.status(key).branch()).isEqualTo("agent/t-1");
    }

    @Test
    void aBranchThatIsOlderThanTheCardIsNotItsOwn() {
        MemoryBoard board = new MemoryBoard();
        start(board);
        rig.repo.commit("agent/m-1", "stale.txt", "From long ago\n");
        Instant second = Instant.now().plusSeconds(1);
        Rig.until(() -> Instant.now().isAfter(second));
        String key = board.add("Add a basket", "Todo");
        board.edit(key, card -> card.createdAt(second));

        assertThat(merged(key)).containsExactly("README.md", "old.txt");
        assertThat(rig.repo.files("agent/m-1")).containsExactly("README.md", "stale.txt");
    }

    @Test
    void keysThatGiveOneNameGetABranchEach() {
        MemoryBoard board = new MemoryBoard();
        start(board);
        rig.agent.always(Stage.DEVELOP, Puppet.develops());
        List<String> keys = List.of("A.1", "a-1", "A 1");
        keys.forEach(key -> board.restore(card(key, key, "Todo").build()));
        rig.settle();

        assertThat(rig.status("A.1").branch()).isEqualTo("agent/a-1");
        for (String key : keys) {
            assertThat(rig.repo.files(rig.pr(key).branch())).containsExactlyInAnyOrder("README.md", key + ".txt");
        }
    }

    @Test
    void aNewBoardThatGivesOutAnOldIdGetsANewTicket() {
        MemoryBoard board = new MemoryBoard();
        start(board);
        board.restore(card("1", "Drop the prices", "Todo")
                .createdAt(Instant.parse("2020-01-01T00:00:00Z"))
                .build());
        rig.settle();

        writes("new.txt");
        board.restore(card("1", "Add a basket", "Todo")
                .createdAt(Instant.parse("2021-01-01T00:00:00Z"))
                .build());
        rig.settle();
        rig.restart();

        assertThat(merged("1")).containsExactly("README.md", "new.txt");
        assertThat(rig.sluice().status())
                .extracting(TicketStatus::title)
                .containsExactly("Drop the prices", "Add a basket");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherProjectOnTheRepositoryKeepsOffItsBranches(boolean bothRun) {
        start(new MemoryBoard());
        rig.add("Drop the prices", "Todo");
        rig.sluice().close();
        MemoryBoard board = new MemoryBoard();
        board.restore(card("other", "Add a basket", "Todo").key("M-1").build());
        writes("new.txt");
        Project other = Project.builder()
                .sandbox(Sandbox.disabled())
                .name("other")
                .repo(rig.repo.url())
                .board(board)
                .agent(rig.agent)
                .build();

        try (Sluice sluice = (bothRun ? rig.builder() : Sluice.builder().state(rig.state))
                .project(other)
                .build()) {
            sluice.runUntilIdle();

            assertThat(rig.repo.files(sluice.status("other", "M-1").branch())).containsExactly("README.md", "new.txt");
            assertThat(rig.repo.files("agent/m-1")).containsExactly("README.md", "old.txt");
        }
    }

    private static Card.Builder card(String id, String title, String column) {
        return Card.builder().id(id).key(id).title(title).column(column);
    }

    private void writes(String file) {
        rig.agent.always(Stage.DEVELOP, Puppet.writes(file, "work\n"));
    }

    private void failsAfterWriting(String file) {
        rig.agent.always(Stage.DEVELOP, call -> {
            Puppet.writes(file, "work\n").run(call);
            return Puppet.fails(Failure.AGENT_ERROR).run(call);
        });
    }

    /** Main's files once a person has merged the ticket's pull request. */
    private List<String> merged(String key) {
        rig.settle();
        rig.pass(Duration.ofSeconds(2));
        rig.desk.merge(rig.pr(key).number());
        rig.settle();
        assertThat(rig.state(key)).isEqualTo("merged");
        return rig.repo.files("main");
    }

    private void backUp() {
        whileStopped(() -> Disk.copy(rig.state.resolve("sluice.db"), dir.resolve("backup.db")));
    }

    private void restore() {
        Disk.copy(dir.resolve("backup.db"), rig.state.resolve("sluice.db"));
    }

    private void whileStopped(Runnable change) {
        rig.restart(project -> {
            change.run();
            return project;
        });
    }
}
