package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A base that loses commits to a forced push. */
class RewrittenBaseTest extends CloneFixture {
    private static final String RESET = "git reset -q --hard HEAD^";
    private static final String AMEND = "git rm -q leaked.env; touch safe; git add safe; git commit -q --amend -m Safe";
    private static final String ALL_HISTORY =
            "git rm -q leaked.env; git reset -q --hard $(git commit-tree -m Clean $(git write-tree))";
    private static final String REWORD = "git commit -q --amend -m Reworded";
    private static final String REWORD_ALL =
            "git reset -q --hard $(git commit-tree -m Two HEAD^{tree}" + " -p $(git commit-tree -m One HEAD^^{tree}))";
    private static final String MERGE_BASE = "git merge -q --no-edit origin/main";

    private String leak;

    @BeforeEach
    void leak() {
        shell(temp, "git config --global user.name A; git config --global user.email a@b");
        leak = repo.commit("main", "leaked.env", "KEY=1\n");
    }

    private void rewrite(String script) {
        inFreshClone("main", script + "; git push -qf origin HEAD:main");
    }

    private void assertCarriesOnWith(String... ownFiles) {
        String tip = clone.head(BRANCH);
        assertThat(clone.branches().publish(BRANCH, tip)).isEqualTo(tip);
        assertThat(repo.git("rev-list", BRANCH)).doesNotContain(leak);
        assertThat(repo.git("log", "--name-only", "--format=", BRANCH)).doesNotContain("leaked.env");
        assertThat(repo.git("diff", "--name-only", "main..." + BRANCH).lines()).containsExactly(ownFiles);
    }

    @ParameterizedTest
    @ValueSource(strings = {RESET, AMEND, ALL_HISTORY})
    void unpushedWorkIsReplayedInsteadOfPushed(String how) {
        String commit = job("echo 1 > a");
        rewrite(how);
        clone = restarted();

        assertThat(clone.branches().publish(BRANCH, commit)).isNotEqualTo(commit);

        assertThat(repo.hasBranch(BRANCH)).isFalse();
        assertCarriesOnWith("a");
        assertThat(repo.git("log", "-1", "--format=%B", BRANCH)).isEqualTo("Do the work");
    }

    @Test
    void theNextJobStartsFromTheReplayedWork() {
        prepare();
        rewrite(RESET);
        clone.branches().fetchBase();
        agent("echo 1 > a");
        commit();

        prepare();

        assertThat(agent("ls")).isEqualTo("README.md\na");
        assertThat(diff()).doesNotContain("leaked");
        assertCarriesOnWith("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {RESET, AMEND, ALL_HISTORY})
    void aPushedBranchStopsUntilItIsDeletedAndThenKeepsEveryonesWork(String how) {
        published("echo 1 > a");
        String head = repo.commit(BRANCH, "b", "theirs\n");
        rewrite(how);

        assertFails(REJECTED, () -> clone.branches().measure(BRANCH, head))
                .contains("was rewritten", "--delete " + BRANCH);
        assertThat(clone.repository().isStranded(head)).isTrue();
        assertThat(clone.branches().forkPoint(BRANCH, head, clone.branches().fetchBase()))
                .isNotEqualTo(repo.head("main"));
        repo.git("branch", "-D", BRANCH);
        prepare();

        assertCarriesOnWith("a", "b");
    }

    @Test
    void aPushThatOnlyTheForgeHadFetchedOutlivesTheBranchsDeletion() {
        published("echo 1 > a");
        repo.commit(BRANCH, "b", "theirs\n");
        rewrite(RESET);
        clone.repository().fetch(BRANCH);
        repo.git("branch", "-D", BRANCH);

        prepare();

        assertCarriesOnWith("a", "b");
    }

    @Test
    void anAgentsOwnCopyOfTheOldBaseIsNoWorkLeftAside() {
        rewrite(RESET);
        job("echo 1 > a");
        leak = repo.commit("main", "leaked.env", "KEY=2\n");
        prepare();
        rewrite(RESET);
        clone.branches().fetchBase();
        agent("git branch old origin/main; echo 2 > b");

        commit();

        assertCarriesOnWith("a", "b");
    }

    @Test
    void everyWayOnIsRefusedAndTheRebaseThatIsAdvisedWorks() {
        String commit = published("echo 1 > a");
        rewrite(RESET);
        String advice = "git rebase --onto origin/main " + leak.substring(0, 12);

        assertFails(REJECTED, () -> clone.branches().mergeBase(BRANCH, commit)).contains(advice);
        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains(advice);
        assertFails(REJECTED, this::prepare).contains(advice);
        assertThat(repo.head(BRANCH)).isEqualTo(commit);
        inFreshClone(BRANCH, advice + "; git push -qf");
        prepare();

        assertCarriesOnWith("a");
    }

    @Test
    void unpushedWorkFollowsAPersonsRebase() {
        published("echo 1 > a");
        job("echo 2 > b");
        rewrite(RESET);
        inFreshClone(BRANCH, "git rebase -q --onto origin/main " + leak + "; git push -qf");

        prepare();

        assertCarriesOnWith("a", "b");
    }

    @Test
    void aLeakThatSluicesOwnMergeBroughtInIsNoticed() {
        rewrite(RESET);
        String commit = published("echo 1 > a");
        repo.commit("main", "leaked.env", "KEY=2\n");
        String merged = clone.branches().mergeBase(BRANCH, commit).head();
        rewrite(AMEND);

        assertFails(REJECTED, () -> clone.branches().mergeBase(BRANCH, merged)).contains("was rewritten");
    }

    @Test
    void aLeakThatTheAgentMergesInAfterItWasDroppedIsNotTakenForItsWork() {
        rewrite(RESET);
        String pushed = published("echo 1 > a");
        leak = repo.commit("main", "leaked.env", "KEY=2\n");
        prepare();
        rewrite(RESET);
        clone.branches().fetchBase();
        agent(MERGE_BASE + "; echo 2 > b");
        commit();

        prepare();

        assertCarriesOnWith("a", "b");
        assertThat(repo.git("rev-list", BRANCH)).contains(pushed);
    }

    @Test
    void workThatNeedsWhatWasDroppedIsSetAsideAndStopsOnce() {
        String commit = job("echo MORE=2 >> leaked.env");
        rewrite(RESET);

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains("leaked.env", "set-aside/" + BRANCH);
        job("echo 1 > a");

        assertThat(inClone("rev-parse", "refs/sluice/set-aside/" + BRANCH)).isEqualTo(commit);
        assertCarriesOnWith("a");
    }

    @Test
    void aConflictWithLaterWorkOnTheBaseIsLeftToTheUsualRework() {
        job("echo ours > README.md");
        rewrite(AMEND);
        repo.commit("main", "README.md", "theirs\n");

        prepare();

        assertCarriesOnWith("README.md");
        assertThat(clone.branches().mergeBase(BRANCH, start).conflicts()).containsExactly("README.md");
    }

    @ParameterizedTest
    @ValueSource(strings = {REWORD, REWORD_ALL})
    void newMessagesStopNoPushedBranchAndAddNothingToItsChange(String how) {
        String commit = published("echo MORE=2 >> leaked.env");
        rewrite(how);
        repo.commit("main", "later", "1\n");

        assertThat(clone.branches().measure(BRANCH, commit).lines()).isEqualTo(1);
        assertThat(clone.repository().isStranded(commit)).isFalse();
        assertThat(diff()).contains("+MORE=2").doesNotContain("+KEY", "later");
        Branches.BaseMerge merge = clone.branches().mergeBase(BRANCH, commit);

        assertThat(merge.merged()).isTrue();
        assertThat(repo.git("diff", "--numstat", "main", BRANCH)).isEqualTo("1\t0\tleaked.env");
        assertThat(clone.branches().measure(BRANCH, merge.head()).lines()).isEqualTo(1);
        assertThat(clone.branches().forkPoint(BRANCH, merge.head(), repo.head("main")))
                .isEqualTo(repo.head("main"));
    }

    @Test
    void aRewordedCommitIsNotPushedAnew() {
        job("echo 1 > a");
        rewrite(REWORD);

        prepare();
        clone.branches().publish(BRANCH, start);

        assertThat(repo.git("rev-parse", BRANCH + "^")).isEqualTo(repo.head("main"));
    }

    @Test
    void aFileThatIsDeletedAfterItsCommitWasRewordedDoesNotComeBack() {
        String commit = published("echo 1 > a");
        rewrite(REWORD + "; git rm -q leaked.env; git commit -qm Remove");

        assertFails(REJECTED, () -> clone.branches().measure(BRANCH, commit)).contains("was rewritten");
        assertThat(clone.repository().isStranded(commit)).isTrue();
    }

    @Test
    void aLeakThatOnlyHistoryHeldIsNoHarmlessRewrite() {
        rewrite("git rm -q leaked.env; git commit -qm Remove");
        String commit = published("echo 1 > a");
        rewrite("git reset -q --hard HEAD^^");

        assertFails(REJECTED, () -> clone.branches().measure(BRANCH, commit)).contains("was rewritten");
    }

    @Test
    void aBranchThatNeverHeldTheCommitAndARewriteThatWasUndoneStopNothing() {
        String holding = published("echo 1 > a");
        rewrite(RESET);
        String apart = repo.commit("other", "b", "1\n");

        assertThat(clone.branches().measure("other", apart).lines()).isEqualTo(1);
        repo.git("update-ref", "refs/heads/main", leak);
        assertThat(clone.branches().measure(BRANCH, holding).lines()).isEqualTo(1);
    }

    @Test
    void aRewriteIsNoticedThoughSluiceDiedJustAfterFetchingIt() {
        String commit = published("echo 1 > a");
        rewrite(RESET);
        inClone("fetch", "-q", repo.url(), "+main:refs/remotes/origin/main");

        assertFails(REJECTED, () -> restarted().branches().measure(BRANCH, commit))
                .contains("was rewritten");
    }

    @Test
    void askingCostsNothingWithoutARewriteAndNoMoreAfterMany() {
        String commit = published("echo 1 > a");
        repo.commit("main", "later", "1\n");
        clone.branches().fetchBase();
        assertThat(processesToAskAbout(commit)).isZero();

        dropACommit(0);
        long afterOne = processesToAskAbout(commit);
        List.of(1, 2, 3).forEach(this::dropACommit);

        assertThat(processesToAskAbout(commit)).isEqualTo(afterOne).isBetween(1L, 2L);
    }

    private void dropACommit(int number) {
        repo.commit("main", "dropped", number + "\n");
        clone.branches().fetchBase();
        repo.git("update-ref", "refs/heads/main", "main^");
        clone.branches().fetchBase();
    }

    private long processesToAskAbout(String commit) {
        Repository repository = restarted().repository();
        Disk.delete(trace());
        assertThat(repository.isStranded(commit)).isFalse();
        return Disk.read(trace())
                .orElse("")
                .lines()
                .filter(line -> line.contains("built-in: git "))
                .count();
    }

    private Path trace() {
        return temp.resolve("trace");
    }

    @Override
    Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(super.environment());
        variables.put("GIT_TRACE", trace().toString());
        return variables;
    }
}
