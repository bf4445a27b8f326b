package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static dev.sluice.testing.Puppet.says;
import static dev.sluice.testing.Puppet.writes;
import static dev.sluice.testing.Rig.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Verdict;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Commits that the check before a push bars, their approval, and work that no commit can hold. */
class HoldTest extends PipelineCase {
    private static final String BRANCH = "agent/m-1";
    private static final String WORKFLOW = ".github/workflows/ci.yml";
    private static final Agent LEAVES_ENV = call -> {
        writes(".env", "PASSWORD=hunter2\n").run(call);
        return writes("basket.txt", "basket\n").run(call);
    };

    @Test
    void aFileThatIsRemovedWhenTheChangeIsSentBackIsInNoPushedCommit() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, LEAVES_ENV);
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("can't be pushed as it is: .env");
        assertThat(rig.agent.lastPrompt(key, DEVELOP).replaceAll("(?sm)^<history-.*^</history-", ""))
                .as("the instructions, outside the fence")
                .contains("Remove a private key");

        rig.answer(key, DEVELOP, call -> {
            Files.delete(call.worktree().resolve(".env"));
            return Answer.of(Verdict.DONE);
        });
        rig.answer(key, REVIEW, says(Verdict.PASS));

        assertThat(rig.repo.git("log", "--name-only", BRANCH))
                .contains("basket.txt")
                .doesNotContain(".env");
        assertThat(rig.forge().proposal(1).body()).contains("Wrote basket.txt");
        assertThat(rig.alerts).isEmpty();
    }

    @Test
    void aFileThatIsLeftIsHeldAndAnApprovalCostsOnlyTheReview() {
        rig.agent.always(DEVELOP, LEAVES_ENV);
        String key = Tickets.running(rig);
        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(List.of(
                        rig.alerts.get(0),
                        board.comments(key).get(0),
                        rig.status(key).waitingFor().orElseThrow()))
                .allSatisfy(text -> assertThat(text).contains(".env", "approve"));
        assertThat(rig.repo.hasBranch(BRANCH)).isFalse();

        rig.sluice().approve(PROJECT, key);
        rig.restart();
        rig.settle();
        rig.answer(key, REVIEW, says(Verdict.PASS));

        assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
        assertThat(rig.repo.files(BRANCH)).contains(".env");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, DEVELOP, REVIEW);
    }

    @Test
    void anApprovalDoesNotCoverALaterChangeToTheSameFile() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, writes(WORKFLOW, "first\n"));
        rig.sluice().approve(PROJECT, key);
        rig.settle();
        rig.answer(key, REVIEW, says(Verdict.PASS));
        assertThat(rig.state(key)).isEqualTo("pr_open");
        assertThatThrownBy(() -> rig.sluice().approve(PROJECT, key)).hasMessageContaining("doesn't apply");

        rig.sluice().revise(PROJECT, key, "Once more");
        rig.settle();
        rig.answer(key, DEVELOP, writes(WORKFLOW, "second\n"));
        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.repo.show(BRANCH, WORKFLOW)).isEqualTo("first\n");

        rig.sluice().approve(PROJECT, key);
        rig.settle();
        rig.answer(key, REVIEW, says(Verdict.PASS));
        assertThat(rig.repo.show(BRANCH, WORKFLOW)).isEqualTo("second\n");
        assertThat(rig.pr(key).number()).isEqualTo(1);
    }

    @Test
    void aTicketThatIsResumedAtReviewShowsNoReviewerABarredCommit() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, call -> {
            writes(WORKFLOW, "on: push\n").run(call);
            return Answer.failed(Failure.AGENT_ERROR, "it went wrong");
        });

        rig.move(key, "In Review");

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.status(key).waitingFor().orElseThrow())
                .startsWith("a person to approve")
                .contains(WORKFLOW);
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
    }

    @Test
    void aCommitInASubmoduleStopsEvenATimedOutJobAndItsWorktreeStays() {
        String key = withSubmodule();

        rig.answer(key, DEVELOP, call -> {
            commitInSubmodule(call.worktree());
            return Answer.failed(Failure.TIMEOUT, "too slow");
        });
        rig.pass(Duration.ofHours(1));

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.alerts).singleElement().asString().contains("vendor");
        assertThat(worktree().resolve("vendor/patch.txt")).exists();
    }

    @Test
    void aStoppedJobsCommitInASubmoduleIsReported() throws IOException {
        String key = withSubmodule();
        commitInSubmodule(worktree());

        rig.sluice().stopTicket(PROJECT, key);
        rig.settle();

        assertThat(rig.where(key)).isEqualTo("paused/Backlog");
        assertThat(rig.alerts).singleElement().asString().contains("stopped", "vendor");
        assertThat(worktree().resolve("vendor/patch.txt")).exists();
    }

    private String withSubmodule() {
        TestRepository library = TestRepository.bare(dir.resolve("library.git"));
        Path copy = dir.resolve("copy");
        TestRepository.gitIn(dir, "clone", rig.repo.url(), copy.toString());
        TestRepository.gitIn(copy, "-c", "protocol.file.allow=always", "submodule", "add", library.url(), "vendor");
        TestRepository.gitIn(copy, "commit", "-m", "Add the library");
        TestRepository.gitIn(copy, "push");
        return Tickets.running(rig);
    }

    private static void commitInSubmodule(Path worktree) throws IOException {
        Path vendor = worktree.resolve("vendor");
        Files.writeString(vendor.resolve("patch.txt"), "mine\n");
        TestRepository.gitIn(vendor, "add", ".");
        TestRepository.gitIn(vendor, "commit", "-m", "Patch the library");
    }

    private Path worktree() {
        return rig.agent.calls().get(0).worktree();
    }
}
