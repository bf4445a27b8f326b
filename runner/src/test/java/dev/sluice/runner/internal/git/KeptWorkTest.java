package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All that an agent changed is in the commit, or is named and left where it is. */
class KeptWorkTest extends CloneFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "git -C web add -A; git -C web -c user.name=A -c user.email=a@b commit -qm Scaffold",
                "git -C web add a; git -C web -c user.name=A -c user.email=a@b commit -qm A; git add web; git commit -qm Web",
                "git init -q web/deep",
                "mv web/.git ../elsewhere; echo \"gitdir: $PWD/../elsewhere\" > web/.git"
            })
    void aRepositoryThatTheAgentMadeIsCommittedAsPlainFiles(String then) {
        job(
                "git init -q web; mkdir web/deep; echo 1 > web/a; echo 2 > web/deep/b; echo c > web/.gitignore; touch web/c; "
                        + then);

        assertThat(files()).containsExactly("README.md", "web/.gitignore", "web/a", "web/deep/b");
        assertThat(inClone("log", "--raw", BRANCH)).doesNotContain("160000");
    }

    @Test
    void anIgnoredFileCountsOnceTheAgentStagedIt() {
        repo.commit("main", "old.log", "1\n");

        job("echo '*.log' > .gitignore; touch a.log b.log; git add -f b.log; git rm -q --cached old.log");

        assertThat(files()).containsExactly(".gitignore", "README.md", "b.log");
    }

    @Test
    void anIgnoredFileThatANestedRepositoryTracksIsKeptEvenOnARepeat() {
        repo.commit("main", ".gitignore", "lib/\n");
        shell(temp, "git config --global commit.gpgSign true; git config --global gpg.program false");
        prepare();
        agent("git init -q web; cd web; mkdir lib; echo 1 > lib/a; git add -A; echo 2 > lib/built");
        assertFails(UNAVAILABLE, this::commit);
        shell(temp, "git config --global commit.gpgSign false");
        clone = restarted();

        commit();

        assertThat(files()).containsExactly(".gitignore", "README.md", "web/lib/a");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "git update-index --chmod=+x README.md                     | README.md | 100755",
                "echo 1 > new; git add --chmod=+x new; git commit -qm New  | new       | 100755",
                "chmod +x README.md; git commit -qam X; git status -s; git log -1; chmod -x README.md | README.md | 100644"
            })
    void theLastWordOnAModeCountsEvenIfOnlyTheIndexHasIt(String script, String file, String mode) {
        job(script);

        assertThat(inClone("ls-tree", BRANCH, file)).startsWith(mode);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text eol=lf", "text=auto"})
    void lineEndsThatTheAgentRenormalisedStaySo(String attributes) {
        repo.commit("main", "a.txt", "1\r\n");
        repo.commit("main", ".gitattributes", "*.txt " + attributes + "\n");

        job("git add --renormalize a.txt");

        assertThat(inClone("cat-file", "-s", BRANCH + ":a.txt")).isEqualTo("2");
    }

    @Test
    void aSparseCheckoutDeletesNothing() {
        repo.commit("main", "app/a", "1\n");
        repo.commit("main", "other/b", "1\n");

        job("git sparse-checkout set app; echo 2 > app/a");

        assertThat(inClone("diff", "--name-status", start, BRANCH)).isEqualTo("M\tapp/a");
    }

    @Test
    void aFileThatWasCommittedAgainstItsAttributesIsLeftAlone() {
        repo.commit("main", "sluice.yaml", "poll: 1s\r\n");
        repo.commit("main", ".gitattributes", "* text eol=lf\n");

        published("touch -t 203001010000 sluice.yaml; touch a");

        assertThat(inClone("diff", "--name-only", start, BRANCH)).isEqualTo("a");
    }

    @Test
    void aFileThatIsMovedIntoAHooksFolderIsNamed() {
        repo.commit("main", ".gitignore", "vendor/\n");
        prepare();
        hook("mkdir vendor; touch vendor/made");

        agent("git mv README.md vendor/");

        assertThat(unkept()).startsWith("vendor/README.md was changed");
    }

    @Test
    void aHooksFileThatBecomesTrackedIsTheRepositorysFromThenOn() {
        prepare();
        hook("echo hook > made.txt");
        clone.noteSetUp(BRANCH);
        repo.commit("main", "made.txt", "person\n");

        job("grep -q person made.txt; git rm -q made.txt");

        assertThat(files()).containsExactly("README.md");
        assertThat(clone.isNew(BRANCH)).isTrue();
    }

    @Test
    void aCommitOfNothingButAHooksEditIsNamed() {
        prepare();
        hook("echo regenerated > README.md");

        agent("git commit -qam 'Update the lock file'");

        assertThat(unkept()).contains("the agent committed README.md just as a workspace hook");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "git add -A; git commit -qm Both"})
    void aFileThatTheAgentRegeneratedJustAsAHookHadIsNamed(String then) {
        prepare();
        hook("echo regenerated > README.md");

        agent("git status; git log; git diff; echo regenerated > README.md; touch a; " + then);

        assertThat(unkept()).contains("the agent wrote README.md just as a workspace hook");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"git add -A; git commit -qm Both", "git stash -q; git stash pop -q", "git checkout -q README.md"
            })
    void aHooksEditThatOnlyGitHandledStopsNothing(String then) {
        prepare();
        hook("echo regenerated > README.md");

        agent("touch a; " + then);

        assertThat(unkept()).isEmpty();
    }

    @Test
    void anEditToATrackedFileThatTheFirstReleaseSparedIsNamed() {
        prepare();
        agent("echo hook >> README.md");
        shell(
                project().resolve("clone.git/indexes/agent+t-1"),
                "printf README.md > spared; touch -t 202001010000 spared");

        agent("echo agent >> README.md");

        assertThat(unkept()).startsWith("README.md was changed by the agent");
    }

    @Test
    void theOperatorsSettingsHideNoChange() {
        shell(temp, "git config --global core.fileMode false; git config --global core.symlinks false");

        job("chmod +x README.md");

        assertThat(inClone("ls-tree", BRANCH)).startsWith("100755");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "echo '*.rc working-tree-encoding=UTF-16' > .gitattributes; echo text > app.rc | app.rc can't be stored",
                "mkdir .GIT; echo 1 > .GIT/x                                                   | .GIT/x can't be stored",
                "echo 1 >> README.md; git stash -q                                             | README.md in stash@{0}",
                "echo 1 > new; git stash -qu; echo 2 >> README.md; git stash -q                | new in stash@{1}",
                "git checkout -qb try; touch x; git add x; git commit -qm X; git checkout -q - | x in the branch try",
                "git worktree add -q --detach other; touch other/x                             | x in the git worktree other",
                "echo w/ > .gitignore; git worktree add -q w/f; echo 1 > w/f/x                 | x in the git worktree w/f",
                "git worktree add -q --detach ../f; (cd ../f; touch x; git add x; git commit -qm X) | x in the detached commit",
                "git checkout -q --detach; touch x; git add x; git commit -qm X; git checkout -q - | x in the detached commit",
                "echo '*.lock working-tree-encoding=UTF-16' > .gitattributes; echo 1 > yarn.lock | yarn.lock can't be stored"
            })
    void whatNoCommitCanHoldIsNamedAndTheRestIsCommitted(String script, String named) {
        assertThat(unkeptOf(script + "; echo 1 > kept")).contains(named);

        assertThat(files()).contains("kept");
        assertThat(unkept()).as("a repeat").contains(named);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 1 > README.md; git stash -q; git stash apply -q; echo 2 > README.md",
                "echo 1 > a; git add a; git commit -qm A; git branch backup; git reset -q --soft HEAD~; echo 2 > b",
                "git branch other main; git tag v2; touch a",
                "git worktree add -q --detach old origin/main; echo 1 > test; cp test old",
                "git checkout -q --detach origin/main; git checkout -q -"
            })
    void aCopyThatTheAgentKeptStopsNothing(String script) {
        assertThat(unkeptOf(script)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWorktreeWithUnkeptWorkOutlastsTheNextJobAndItsRemoval(boolean removed) {
        unkeptOf("echo precious >> README.md; git stash -q");
        clone.noteSetUp(BRANCH);

        if (removed) {
            clone.branches().retire(BRANCH);
        }
        job("touch a");

        assertThat(shell(project().resolve("kept/agent+t-1.1"), "git stash show -p"))
                .contains("+precious");
        assertThat(clone.isNew(BRANCH)).isTrue();
    }

    @Test
    void workThatCouldNotBeCommittedForNowOutlastsTheNextJob() {
        shell(temp, "git config --global commit.gpgSign true; git config --global gpg.program false");
        prepare();
        agent("echo precious > a");
        assertFails(UNAVAILABLE, this::commit);

        prepare();

        assertThat(project().resolve("kept/agent+t-1.1/a")).hasContent("precious");
    }

    @Test
    void workThatIsDroppedForItsMarkersCanStillBeHad() {
        job("echo ours > README.md");
        repo.commit("main", "README.md", "theirs\n");
        prepare();
        clone.beginBaseMerge(BRANCH);
        agent("echo 1 > a");

        assertThat(commit()).containsExactly("README.md");
        assertThat(inClone("show", "refs/sluice/dropped/" + BRANCH + ":a")).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sed -i.old s/a=1/a=2/ settings.ini; rm *.old           | a=2 b=1 c=1",
                "sed -i.old s/c=1/c=2/ settings.ini; rm *.old           | a=1 b=1 c=2",
                "echo d=1 >> settings.ini; git commit -qam Both         | a=1 b=1 c=1 d=1",
                "git show HEAD:settings.ini > t; sed s/a=/d=/ t > settings.ini; rm t | d=1 b=1 c=1"
            })
    void anEditToAFileThatAHookChangedIsKeptWithoutTheHooksPart(String script, String lines) {
        repo.commit("main", "settings.ini", "a=1\nb=1\nc=1\n");
        prepare();
        hook("echo local=1 >> settings.ini");
        String left = agent(script + "; cat settings.ini");

        commit();
        prepare();

        assertThat(inClone("show", BRANCH + ":settings.ini")).isEqualTo(lines.replace(' ', '\n'));
        assertThat(inClone("log", "-p", BRANCH)).doesNotContain("local=1");
        assertThat(agent("cat settings.ini")).isEqualTo(left);
    }

    @Test
    void anEditThatIsTangledWithAHooksIsNamed() {
        prepare();
        hook("echo '# Local' > README.md; echo 1 > made.json; echo 1 > untouched");

        agent("echo '# Local shop' > README.md; echo 2 > made.json");

        assertThat(unkept())
                .contains("README.md was changed by a workspace hook", "made.json was changed by the agent")
                .doesNotContain("untouched");
        assertThat(clone.head(BRANCH)).isEqualTo(start);
    }

    @Test
    void aNewFileInAHooksFolderIsNamedOnceItIsNoLongerIgnored() {
        repo.commit("main", ".gitignore", "config/\n");
        prepare();
        hook("mkdir config; echo 1 > config/local");

        agent("git rm -q .gitignore; echo 2 > config/shared");

        assertThat(unkept()).startsWith("config/shared was changed").doesNotContain("config/local");
    }

    @Test
    void aFileThatAHookChangedFollowsTheBaseAndForgetsAReviewersEdit() {
        repo.commit("main", "settings.ini", "a=1\nb=1\nc=1\n");
        prepare();
        hook("echo local=1 >> settings.ini");
        agent("echo reviewer=1 >> settings.ini");
        clone.discardChanges(BRANCH, start);
        repo.commit("main", "settings.ini", "a=2\nb=1\nc=1\n");

        job("rm README.md");

        assertThat(agent("cat settings.ini")).isEqualTo("a=2\nb=1\nc=1\nlocal=1");
        assertThat(diff()).doesNotContain("settings.ini");
    }

    @Test
    void theBuildSeesTheRepositorysTags() {
        repo.git("tag", "-am", "Release", "v1.0", "main");
        repo.git("tag", "gone", "main");
        job("touch a");
        repo.git("tag", "-d", "gone");

        prepare();

        assertThat(agent("git describe; git tag")).matches("v1.0-1-g\\w+\nv1.0");
    }

    @Test
    void commitsAreSignedOffWhereTheOperatorSignsOff() {
        repo.git("config", "format.signOff", "true");
        String commit = published("touch a; git add a; git commit -qsm One; touch b");
        repo.commit("main", "c", "1\n");

        clone.branches().mergeBase(BRANCH, commit);

        assertThat(repo.git("log", "--format=%(trailers:separator=%x2C)", "main.." + BRANCH)
                        .lines())
                .hasSize(3)
                .containsOnly("Signed-off-by: Sluice <sluice@localhost>");
    }

    @Test
    void aRepairToUnpushedMessagesIsKept() {
        job("touch a");

        published("git rebase -q --signoff origin/main");

        assertThat(repo.git("log", "--format=%B", "main.." + BRANCH))
                .isEqualTo("Do the work\n\nSigned-off-by: Sluice <sluice@localhost>");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRepairToPushedMessagesIsReported(boolean baseMoved) {
        String pushed = published("touch a");
        if (baseMoved) {
            repo.commit("main", "b", "1\n");
        }

        assertThat(unkeptOf("git rebase -q --signoff origin/main")).contains("only reworded", "format.signOff");
        assertThat(inClone("rev-list", BRANCH)).contains(pushed);
    }

    @Test
    void anEmptyCommitThatAnswersACheckIsKept() {
        published("touch a");

        job("git commit -q --allow-empty -m 'I hereby sign off'");

        assertThat(subjects()).containsExactly("I hereby sign off");
    }
}
