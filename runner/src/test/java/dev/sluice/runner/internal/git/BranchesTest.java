package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BranchesTest extends CloneFixture {
    @Test
    void aBranchWithNoWorkStartsAtTheNewestBase() {
        assertThat(clone.worktree(BRANCH)).isEmpty();
        assertThat(diff()).isEmpty();
        assertThat(project()).doesNotExist();
        prepare();
        String newer = repo.commit("main", "new.txt", "new\n");

        prepare();

        assertThat(start).isEqualTo(newer);
        assertThat(clone.worktree(BRANCH)).contains(worktree);
        assertThat(clone.differsFromBase(BRANCH)).isFalse();
        assertThat(agent("git status -sb; git rev-parse origin/main; cat new.txt"))
                .isEqualTo("## agent/t-1\n" + newer + "\nnew");
    }

    @Test
    void workIsCommittedPushedAndShown() {
        String commit = published("echo one > a.txt; rm README.md");

        assertThat(repo.head(BRANCH)).isEqualTo(commit);
        assertThat(repo.files(BRANCH)).containsExactly("a.txt");
        assertThat(clone.branches().publish(BRANCH, commit)).isEqualTo(commit);
        assertThat(clone.differsFromBase(BRANCH)).isTrue();
        assertThat(clone.differ(start, commit)).isTrue();
        repo.commit("main", "later.txt", "later\n");
        assertThat(clone.branches().measure(BRANCH, commit)).isEqualTo(new Branches.Change(2, List.of()));
        assertThat(diff()).contains("+one", "-# Shop").doesNotContain("later");
    }

    @Test
    void preparingCleansTheWorktreeOfIgnoredFilesToo() {
        repo.commit("main", ".gitignore", "cache\n");
        prepare();
        agent("echo x > cache; echo x > stray; echo x > README.md; git init -q nested; git checkout -qb other");

        prepare();

        assertThat(agent("ls; git status -sb; cat README.md")).isEqualTo("README.md\n## agent/t-1\n# Shop");
    }

    @Test
    void aDroppedWorktreeIsRebuiltFromItsBranch() {
        String commit = job("echo one > a.txt");
        agent("mkdir -p locked/in; chmod 500 locked");
        clone.branches().dropWorktree(BRANCH);
        clone.branches().dropWorktree(BRANCH);
        assertThat(worktree).doesNotExist();

        prepare();

        assertThat(start).isEqualTo(commit);
        assertThat(worktree.resolve("a.txt")).hasContent("one");
    }

    @Test
    void aBranchLeftAtAMergedHeadStartsAfresh() {
        published("echo one > a.txt");
        String merged = repo.commit(BRANCH, "b.txt", "two\n");
        String base = repo.commit("main", "a.txt", "squashed\n");

        prepare(merged, "0".repeat(40));

        assertThat(start).isEqualTo(base);
        assertThat(repo.hasBranch(BRANCH)).isFalse();
    }

    @Test
    void aPushAfterTheMergeIsKept() {
        String merged = published("echo one > a.txt");
        String later = repo.commit(BRANCH, "b.txt", "two\n");

        prepare(merged);

        assertThat(start).isEqualTo(later).isEqualTo(repo.head(BRANCH));
    }

    @Test
    void aRetiredBranchStillShowsItsChangeAfterATrueMerge() {
        String commit = published("echo one > a.txt");
        repo.git("update-ref", "refs/heads/main", commit);
        clone.branches().checkAccess();

        clone.branches().retire(BRANCH);
        clone.branches().retire(BRANCH);

        assertThat(clone.worktree(BRANCH)).isEmpty();
        assertThat(diff()).contains("+one");
        assertFails(REJECTED, () -> clone.head(BRANCH));
    }

    @Test
    void aPersonsPushIsTakenInAndHoldsBackTheCommitThatLacksIt() {
        published("echo one > a.txt");
        String rework = job("echo two > a.txt");
        String theirs = repo.commit(BRANCH, "b.txt", "theirs\n");

        String tip = clone.branches().publish(BRANCH, rework);

        assertThat(tip).isNotIn(rework, theirs);
        assertThat(repo.head(BRANCH)).isEqualTo(theirs);
        assertThat(clone.branches().publish(BRANCH, tip)).isEqualTo(tip);
        assertThat(repo.git("rev-list", BRANCH)).contains(rework, theirs);
        assertThat(repo.show(BRANCH, "a.txt")).isEqualTo("two\n");
    }

    @Test
    void aPushTakenInDuringAJobSurvivesIt() {
        String first = published("echo one > a.txt");
        prepare();
        agent("echo two > a.txt");
        repo.commit(BRANCH, "b.txt", "theirs\n");
        clone.branches().publish(BRANCH, first);

        commit();

        assertThat(agent("cat a.txt b.txt; git status -s")).isEqualTo("two\ntheirs");
    }

    @Test
    void whatAPersonDroppedByForceStaysOut() {
        String kept = published("echo one > a.txt");
        published("echo oops > secret.txt");
        repo.git("update-ref", "refs/heads/" + BRANCH, kept);

        prepare();

        assertThat(start).isEqualTo(kept);
    }

    @Test
    void aConflictingPushWinsAndSaysWhereTheAgentsWorkIs() {
        published("echo one > a.txt");
        String rework = job("echo two > a.txt");
        String theirs = repo.commit(BRANCH, "a.txt", "theirs\n");

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, rework))
                .contains("a.txt", "refs/sluice/set-aside/agent/t-1");

        prepare();
        assertThat(start).isEqualTo(theirs).isEqualTo(repo.head(BRANCH));
        assertThat(inClone("rev-parse", "refs/sluice/set-aside/agent/t-1")).isEqualTo(rework);
    }

    @Test
    void theBaseIsMergedInOnceAndARepeatFindsThatMerge() {
        String commit = published("echo one > a.txt");
        repo.commit("main", ".github/workflows/ci.yml", "on: push\n");

        Branches.BaseMerge merge = clone.branches().mergeBase(BRANCH, commit);
        repo.commit("main", "later.txt", "later\n");

        assertThat(merge).isEqualTo(new Branches.BaseMerge(true, repo.head(BRANCH), List.of()));
        assertThat(repo.files(BRANCH)).contains("a.txt", ".github/workflows/ci.yml");
        assertThat(clone.branches().mergeBase(BRANCH, commit)).isEqualTo(merge);
    }

    @Test
    void aPersonsOwnMergeOfTheBaseIsNotTakenForSluices() {
        String commit = published("echo one > a.txt");
        String base = repo.commit("main", "b.txt", "two\n");
        String theirs = repo.git("commit-tree", base + "^{tree}", "-p", commit, "-p", base, "-m", "Merge main");
        repo.git("update-ref", "refs/heads/" + BRANCH, theirs);

        assertThat(clone.branches().mergeBase(BRANCH, commit))
                .isEqualTo(new Branches.BaseMerge(false, theirs, List.of()));
    }

    @Test
    void aConflictWithTheBaseChangesNothing() {
        String commit = published("echo ours > README.md");
        repo.commit("main", "README.md", "theirs\n");

        assertThat(clone.branches().mergeBase(BRANCH, commit))
                .isEqualTo(new Branches.BaseMerge(false, commit, List.of("README.md")));
        assertThat(repo.head(BRANCH)).isEqualTo(commit);
    }

    @Test
    void theBasesFilesAreReadThroughLinksButNotOutOfTheRepository() {
        String commit = published(
                "echo rules > AGENTS.md; ln -s AGENTS.md CLAUDE.md; ln -s ../outside out; mkdir d; touch d/e");
        assertThat(clone.baseFiles().text("AGENTS.md")).isEmpty();
        repo.git("update-ref", "refs/heads/main", commit);
        prepare();

        assertThat(clone.baseFiles().text("CLAUDE.md")).contains("rules\n");
        assertThat(clone.baseFiles().text("d/e")).contains("");
        assertThat(clone.baseFiles().text("out")).isEmpty();
        assertThat(clone.baseFiles().text("d")).isEmpty();
    }
}
