package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What passes from one job to the next in the same worktree, beside the commit. */
class LaterJobsTest extends CloneFixture {
    @BeforeEach
    void install() {
        repo.commit("main", ".gitignore", "modules/\nbuilt*\n");
        repo.commit("main", "settings.ini", "a=1\nb=1\nc=1\n");
        prepare();
        hook("mkdir modules; echo hook > modules/m; echo local=1 >> settings.ini");
    }

    @Test
    void ignoredFilesStayForTheLastHookAndReachNoLaterJob() {
        job(
                "touch a built; mkdir d; echo '*' > d/.gitignore; mkdir .git/lfs .git/modules; touch .git/lfs/x .git/modules/x");
        assertThat(worktree.resolve("built")).exists();

        prepare();

        assertThat(agent("ls; find .git -name x")).isEqualTo("README.md\na\nmodules\nsettings.ini");
    }

    @Test
    void whatALaterHookBuiltOutlastsTheStartOfAMerge() {
        job("touch a");
        repo.commit("main", "b", "1\n");
        prepare();
        agent("touch built");
        clone.noteHook(BRANCH, false);

        clone.beginBaseMerge(BRANCH);

        assertThat(worktree.resolve("built")).exists();
    }

    @Test
    void aChangeToWhatTheFirstHookInstalledLastsAsLongAsTheWorktree() {
        job("touch a; echo agent > modules/m");
        prepare();
        assertThat(worktree.resolve("modules/m")).hasContent("agent");

        clone.branches().dropWorktree(BRANCH);
        prepare();

        assertThat(worktree.resolve("modules")).doesNotExist();
        assertThat(files()).contains("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 2 > a; git commit -qam Two; git stash list; git branch side",
                "git reset -q --hard HEAD~",
                "echo reviewer=1 >> settings.ini; git commit -qam Three",
                "touch built; git add -f built modules",
                "mkdir d; echo '*' > d/.gitignore",
                "cp -p a built; echo 2 > a; touch -r built a",
                "rm -rf .git a settings.ini"
            })
    void aReviewerChangesNeitherTheCommitNorTheNextOne(String script) {
        String judged = job("echo 1 > a");
        prepare();

        agent(script);
        clone.discardChanges(BRANCH, start);

        assertThat(clone.branches().publish(BRANCH, clone.head(BRANCH))).isEqualTo(judged);
        job("mkdir -p d; touch d/next");
        assertThat(inClone("diff", "--name-only", judged, BRANCH)).isEqualTo("d/next");
        assertThat(agent("cat a settings.ini")).isEqualTo("1\na=1\nb=1\nc=1\nlocal=1");
    }
}
