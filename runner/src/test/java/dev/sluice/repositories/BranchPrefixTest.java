package dev.sluice.repositories;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Card;
import dev.sluice.port.Failure;
import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BranchPrefixTest {
    private final MemoryBoard board = new MemoryBoard();

    @TempDir
    Path dir;

    private Rig rig;

    private void start(String prefix) {
        rig = new Rig(dir, board, project -> project.branchPrefix(prefix));
        rig.agent.always(Stage.DEVELOP, Puppet.writes("work.txt", "work\n"));
        rig.agent.always(Stage.REVIEW, Puppet.says(Verdict.PASS));
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({"feat, feat/m-1", "feat-, feat-m-1", "' team/Feat/ ', team/Feat/m-1"})
    void branchesStartWithIt(String prefix, String branch) {
        start(prefix);

        String key = rig.add("Add a basket", "Todo");

        assertThat(rig.pr(key).branch()).isEqualTo(branch);
        assertThat(merged(key)).contains("work.txt");
        assertThat(rig.repo.hasBranch(branch)).isFalse();
    }

    @Test
    void afterAChangeOnlyTicketsThatHaveHadNoJobFollow() {
        start("feat/");
        rig.agent.always(Stage.DEVELOP, call -> {
            Puppet.writes("first.txt", "work\n").run(call);
            return Puppet.fails(Failure.AGENT_ERROR).run(call);
        });
        String begun = rig.add("Add a basket", "Todo");
        rig.sluice().pause();
        String queued = rig.add("Add prices", "Todo");
        board.restore(card("own").branch("ada/own").build());
        rig.settle();
        assertThat(rig.status(queued).branch()).isEqualTo("feat/m-2");

        rig.restart(project -> project.branchPrefix("bot-"));
        rig.agent.always(Stage.DEVELOP, Puppet.develops());
        rig.sluice().resume();
        rig.move(begun, "Todo");
        waitOutRetries();

        assertThat(rig.pr(begun).branch()).isEqualTo("feat/m-1");
        assertThat(rig.repo.files("feat/m-1")).contains("first.txt");
        assertThat(rig.pr(queued).branch()).isEqualTo("bot-m-2");
        assertThat(rig.pr("own").branch()).isEqualTo("ada/own");
    }

    @ParameterizedTest
    @ValueSource(strings = {"feat/m-1", "feat/m-1/part"})
    void aPersonsBranchIsLeftAlone(String theirs) {
        start("feat/");
        String key = board.add("feat: add a basket", "Todo");
        rig.repo.commit(theirs, "theirs.txt", "mine\n");
        String head = rig.repo.git("commit-tree", theirs + "^{tree}", "-p", "main", "-m", "feat: add a basket (M-1)");
        rig.repo.git("update-ref", "refs/heads/" + theirs, head);
        long number = openByHand(theirs);

        waitOutRetries();

        assertThat(rig.pr(key).branch()).matches("feat/m-1-[0-9a-f]{6}");
        assertThat(merged(key)).contains("work.txt").doesNotContain("theirs.txt");
        assertThat(rig.repo.head(theirs)).isEqualTo(head);
        assertThat(rig.forge().proposal(number).title()).isEqualTo("By hand");
    }

    @ParameterizedTest
    @CsvSource({"DEVELOP", "REVIEW"})
    void soIsOneThatAppearsWhileAnAgentWorks(Stage stage) {
        start("feat/");
        rig.agent.waitAt(stage);
        String key = rig.add("Add a basket", "Todo");
        String head = rig.repo.commit("feat/m-1", "theirs.txt", "mine\n");

        rig.answer(key, stage, stage == Stage.REVIEW ? Puppet.says(Verdict.PASS) : Puppet.writes("work.txt", "work\n"));
        waitOutRetries();

        assertThat(merged(key)).contains("work.txt").doesNotContain("theirs.txt");
        assertThat(rig.agent.stages(key)).containsExactly(Stage.DEVELOP, Stage.REVIEW);
        assertThat(rig.repo.head("feat/m-1")).isEqualTo(head);
    }

    @Test
    void aPersonsMergedPullRequestDoesNotFinishTheTicket() {
        start("feat/");
        rig.agent.waitAt(Stage.REVIEW);
        String key = rig.add("Add a basket", "Todo");
        rig.repo.commit("feat/m-1", "theirs.txt", "mine\n");
        long number = openByHand("feat/m-1");
        rig.desk.merge(number);

        rig.answer(key, Stage.REVIEW, Puppet.says(Verdict.PASS));

        assertThat(rig.state(key)).isEqualTo("pr_open");
        assertThat(rig.pr(key).number()).isNotEqualTo(number);
    }

    @Test
    void aPersonsPushToSluicesBranchIsTakenIn() {
        start("feat/");
        String key = rig.add("Add a basket", "Todo");
        rig.repo.commit("feat/m-1", "theirs.txt", "mine\n");

        waitOutRetries();

        assertThat(rig.status(key).branch()).isEqualTo("feat/m-1");
        assertThat(merged(key)).contains("work.txt", "theirs.txt");
    }

    @Test
    void theBaseIsNoTicketsBranch() {
        start("release-");
        String head = rig.repo.commit("release-1", "notes.txt", "1\n");
        rig.restart(project -> project.base("release-1"));
        board.restore(card("1").build());

        waitOutRetries();

        assertThat(rig.pr("1").branch()).matches("release-1-[0-9a-f]{6}");
        assertThat(rig.repo.head("release-1")).isEqualTo(head);
    }

    @Test
    void nothingIsPaidForWhileABranchLeavesThePrefixNoRoom() {
        start("feat/");
        rig.repo.commit("feat", "theirs.txt", "mine\n");

        String key = rig.add("Add a basket", "Todo");

        assertThat(rig.agent.calls()).isEmpty();
        assertThat(rig.alerts).singleElement().asString().contains("has a branch feat", "branchPrefix");

        rig.restart(project -> project.branchPrefix("feat-"));
        waitOutRetries();

        assertThat(rig.pr(key).branch()).isEqualTo("feat-m-1");
    }

    private static Card.Builder card(String key) {
        return Card.builder().id(key).key(key).title("Add " + key).column("Todo");
    }

    private long openByHand(String branch) {
        return ((Forge) rig.forge())
                .open(Proposal.builder()
                        .branch(branch)
                        .base("main")
                        .title("By hand")
                        .body("")
                        .build())
                .number();
    }

    private void waitOutRetries() {
        rig.settle();
        rig.pass(Duration.ofMinutes(2));
    }

    private Iterable<String> merged(String key) {
        rig.desk.merge(rig.pr(key).number());
        rig.settle();
        assertThat(rig.state(key)).isEqualTo("merged");
        return rig.repo.files("main");
    }
}
