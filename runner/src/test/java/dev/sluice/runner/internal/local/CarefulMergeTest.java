package dev.sluice.runner.internal.local;

import static dev.sluice.testing.Rig.PROJECT;
import static dev.sluice.testing.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.pipeline.Tickets;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Policy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A person's merge of a reviewed pull request, with no engine turning. */
class CarefulMergeTest {
    private static final String BRANCH = "agent/m-1";
    private static final String GATE = "until test -e $scratch/go; do sleep 0.05; done; ";

    private final MemoryBoard board = new MemoryBoard();
    private final List<String> steps = new ArrayList<>();

    @TempDir
    Path dir;

    private Rig rig;
    private String key;

    @BeforeEach
    void open() {
        rig = new Rig(dir, board, project -> project);
        key = Tickets.prOpen(rig);
    }

    @AfterEach
    void close() {
        rig.close();
        checks().forEach(check -> new CheckFolder(check).delete());
    }

    private List<Path> checks() {
        return Disk.children(rig.state.resolve("projects/shop/checks"));
    }

    private void checking(String script) {
        rig.restart(project ->
                project.checkCommand("scratch=" + dir + "; echo $SLUICE_COMMIT >> $scratch/runs; " + script));
    }

    private List<String> runs() {
        return Disk.read(dir.resolve("runs")).orElse("").lines().toList();
    }

    private void go() {
        Disk.write(dir.resolve("go"), "");
    }

    private PullRequest merge(Consumer<String> atEachStep) {
        return rig.forge()
                .merge(
                        1,
                        MergeOptions.builder()
                                .progress(atEachStep.andThen(steps::add))
                                .build());
    }

    private void assertRefused(String... reasons) {
        String base = rig.repo.head("main");
        assertThatThrownBy(() -> rig.forge().merge(1))
                .isInstanceOf(MergeRefusedException.class)
                .hasMessageContainingAll(reasons);
        assertThat(rig.repo.head("main")).isEqualTo(base);
    }

    @Test
    void aPushAfterTheReviewIsRefusedThoughNoPollHasSeenItUnlessForced() {
        String pushed = rig.repo.commit(BRANCH, "unseen.txt", "nobody looked\n");

        assertRefused("no agent has reviewed commit " + pushed.substring(0, 7));

        assertThat(rig.forge().merge(1, MergeOptions.forced()).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aReworkIsRefusedFromItsOrderUntilItsReviewPasses() {
        rig.sluice().revise(PROJECT, key, "Rename it");
        assertRefused("`sluice revise` that waits for the engine");

        rig.settle();
        assertRefused("being reworked");
        rig.answer(key, Stage.DEVELOP, Puppet.develops());
        rig.answer(key, Stage.REVIEW, Puppet.says(Verdict.PASS));

        assertThat(rig.forge().merge(1).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aHeadThatFailedItsReviewIsRefused() {
        rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.finds("It is wrong"));
        String flagged = rig.add("Another", "Todo");

        assertThatThrownBy(() -> rig.forge().merge(rig.pr(flagged).number())).hasMessageContaining("failed its review");
    }

    @Test
    void aCardThatAsksForSomethingElseOrCannotBeReadIsRefusedButNewSpacingIsNot() {
        board.edit(key, card -> card.body("At most 2 MB"));
        assertRefused("has changed since the review");

        board.edit(key, card -> card.body("").title("Add  a basket "));
        board.fail("read", ServiceException.Kind.UNAVAILABLE);
        assertRefused("can't be read");
        assertThat(rig.forge().objectionToMerge(1)).isEmpty();
        board.heal();

        assertThat(rig.forge().merge(1).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aPendingCheckIsWaitedForAndAFlakeIsRunAgain() {
        checking(GATE + "test -e $scratch/ran || { touch $scratch/ran; exit 1; }");

        PullRequest merged = merge(step -> go());

        assertThat(steps).startsWith("Waiting for its check.");
        assertThat(runs()).containsExactly(merged.head(), merged.head());
        assertThat(merged.state()).isEqualTo(State.MERGED);
    }

    @Test
    void aRedHeadIsRefusedWithItsOutputUntilTheBaseMendsIt() {
        checking("seq 100; cat mended.txt");
        assertRefused("its check fails", "100", "mended.txt");
        assertThat(rig.forge().objectionToMerge(1)).contains("its check fails");
        assertThat(runs()).hasSize(2);

        rig.repo.commit("main", "mended.txt", "");

        assertThat(rig.forge().merge(1).mergeCommit()).contains(runs().get(2));
    }

    @Test
    void changesThatAreGreenApartAndRedTogetherAreRefusedUnlessThePolicyAllowsIt() {
        checking("! cat M-1.txt renamed.txt");
        rig.repo.commit("main", "renamed.txt", "no such function\n");

        assertRefused("fails once it is merged into main", "no such function");
        assertThat(runs()).hasSize(2);
        assertThat(checks()).noneMatch(check -> check.getFileName().toString().startsWith("merge-"));

        rig.restart(project -> project.policy(Policy.builder().upToDate(false).build()));
        assertThat(rig.forge().merge(1).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aHeadThatWasRedOnTheBaseIsReworkedOnThatBase() {
        checking("! cat M-1.txt renamed.txt || test -e adapted.txt");
        rig.repo.commit("main", "renamed.txt", "no such function\n");
        assertRefused("fails once it is merged into main");
        rig.agent
                .always(Stage.DEVELOP, Puppet.writes("adapted.txt", ""))
                .always(Stage.REVIEW, Puppet.says(Verdict.PASS));

        rig.sluice().runUntilIdle();

        assertThat(rig.agent.lastPrompt(key, Stage.DEVELOP)).contains("no such function");
        assertThat(rig.forge().merge(1).state()).isEqualTo(State.MERGED);
    }

    @Test
    void aBaseThatMovesDuringTheCheckIsCheckedAgainAndWhatLandsIsWhatWasChecked() {
        checking(GATE);
        rig.repo.commit("main", "one.txt", "");

        PullRequest merged = merge(step -> {
            if (steps.isEmpty()) {
                rig.repo.commit("main", "two.txt", "");
                // The engine can read the forge meanwhile, and leaves the check running.
                rig.tick();
                go();
            }
        });

        assertThat(runs().stream().filter(commit -> !commit.equals(merged.head())))
                .hasSize(2)
                .endsWith(rig.repo.head("main"));
        assertThat(rig.repo.files("main")).contains("M-1.txt", "one.txt", "two.txt");
    }

    @Test
    void aBaseThatMovesDuringEveryCheckEndsTheMerge() {
        checking("git -C " + rig.repo.folder() + " -c user.name=P -c user.email=p@example.com"
                + " commit-tree -p main -m Move main^{tree} | xargs git -C " + rig.repo.folder()
                + " update-ref refs/heads/main");
        rig.repo.commit("main", "one.txt", "");

        assertThatThrownBy(() -> rig.forge().merge(1)).hasMessageContaining("the base moved during each of 3 checks");

        assertThat(runs()).hasSize(3);
        assertThat(rig.repo.files("main")).doesNotContain("M-1.txt");
    }

    @Test
    void aPushOrAnOrderDuringTheCheckStopsTheMerge() {
        checking(GATE);
        rig.repo.commit("main", "one.txt", "");
        String reviewed = rig.repo.head(BRANCH);

        assertThatThrownBy(() -> merge(step -> {
                    rig.repo.commit(BRANCH, "unseen.txt", "");
                    go();
                }))
                .hasMessageContaining("its head has moved");
        rig.repo.git("branch", "-f", BRANCH, reviewed);
        Disk.delete(dir.resolve("go"));
        assertThatThrownBy(() -> merge(step -> {
                    rig.sluice().revise(PROJECT, key, "Wait");
                    go();
                }))
                .hasMessageContaining("to be reworked");

        assertThat(rig.repo.files("main")).doesNotContain("M-1.txt");
    }

    @Test
    void anInterruptEndsTheMergeAndItsCheck() {
        checking(GATE);
        rig.repo.commit("main", "one.txt", "");

        assertThatThrownBy(() -> merge(step -> Thread.currentThread().interrupt()))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("it was interrupted");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(checks()).isEmpty();
    }

    @Test
    void mergesAskedForTogetherTakeTurnsAndEachIsCheckedOnce() {
        Tickets.prOpen(rig);
        checking(GATE);
        rig.repo.commit("main", "one.txt", "");
        CompletableFuture<PullRequest> second =
                CompletableFuture.supplyAsync(() -> rig.forge().merge(2));
        until(() -> runs().size() == 1);

        merge(step -> go());

        assertThat(steps).startsWith("Waiting for another merge to end.");
        assertThat(runs()).containsExactly(second.join().mergeCommit().orElseThrow(), rig.repo.head("main"));
    }
}
