package dev.sluice.runner.internal.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job leaves in its worktree leads Sluice to nothing outside it. The timeout only ends a test that would hang. */
@Timeout(120)
class OutsideTest extends CloneFixture {
    private Path operators;
    private String privateCommit;

    @BeforeEach
    void createOperatorsRepository() {
        operators = temp.resolve("operators");
        privateCommit = shell(temp, """
            git clone -q shop.git operators; cd operators; git checkout -qb private
            echo private > private.txt; git add -A; git -c user.name=A -c user.email=a@b commit -qm Private
            git gc -q; git rev-parse HEAD
            """);
    }

    /** The script knows the operator's folder as $O and the commit there as $C, and reads neither. */
    private String knowing(String script) {
        return "O=%s; C=%s; %s".formatted(operators, privateCommit, script);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm -rf .git; echo \"gitdir: $O/.git\" > .git",
                "rm -rf .git; ln -s $O/.git .git",
                "rm -rf .git; ln -s $O up; echo 'gitdir: up/.git' > .git",
                "rm -rf .git; ln -s $O x; mkdir -p ' x/.git'; echo 'gitdir: ./ x/.git' > .git",
                "echo $C > .git/HEAD; echo $O/.git/objects >> .git/objects/info/alternates",
                "echo $C > .git/HEAD; mkdir .git/sluice-objects/info; echo $O/.git/objects > .git/sluice-objects/info/alternates",
                "echo $C > .git/refs/heads/side; rm -r .git/objects; ln -s $O/.git/objects .git/objects",
                "echo $C > .git/MERGE_HEAD; ln -s $O/.git/objects/pack .git/objects/pack",
                "echo $C > .git/HEAD; mkdir .git/objects/pack; ln -s $O/.git/objects/pack/* .git/objects/pack"
            })
    void noOtherRepositorysCommitsAreImported(String script) {
        assertThat(unkeptOf(knowing("touch kept; " + script))).doesNotContain("private");

        assertThat(inClone("cat-file", "--batch-all-objects", "--batch-check")).doesNotContain(privateCommit);
        assertThat(files()).contains("kept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ln -sf $O/.git/packed-refs .git/packed-refs",
                "rm -r .git/refs; ln -s $O/.git/refs .git/refs",
                "mkdir -p .git/logs/refs; ln -s $O/.git/logs/refs/heads/private .git/logs/refs/stash"
            })
    void noOtherRepositorysRefsAreRead(String script) {
        String other = job("touch other");
        clone.discardChanges(BRANCH, start);
        shell(
                operators,
                "git fetch -q '%s' %s; git reset -q --hard FETCH_HEAD; git pack-refs --all --no-prune"
                        .formatted(project().resolve("clone.git"), other));

        assertThat(unkeptOf(knowing(script))).isEmpty();
    }

    @Test
    void noOtherRepositorysIndexIsRead() {
        repo.commit("main", ".gitignore", "private.txt\n");

        job(knowing("touch private.txt; ln -sf $O/.git/index .git/index"));

        assertThat(files()).doesNotContain("private.txt");
    }

    @Test
    void noOtherRepositorysSubmodulesAreRead() {
        shell(operators, "git config -f .gitmodules submodule.d.path d");

        assertThat(unkeptOf(knowing(
                        "mkdir d; git update-index --add --cacheinfo 160000,$C,d; ln -s $O/.gitmodules .gitmodules")))
                .isEmpty();
    }

    @Test
    void aFolderThatIsPassedOffAsAWorktreeIsNotListed() {
        shell(operators, "git worktree add -q --detach ../second; touch ../second/private.txt");

        assertThat(unkeptOf(
                        knowing("git worktree add -q --detach w; echo $O/../second/.git > .git/worktrees/w/gitdir")))
                .contains("outside its own")
                .doesNotContain("private.txt");
    }

    @Test
    void aLinkInAFurtherWorktreeIsNotComparedWithWhatItNames() {
        assertThat(unkeptOf(
                        knowing("git worktree add -q --detach w; echo private > w/guess; ln -s $O/private.txt guess")))
                .contains("guess in the git worktree w");
    }

    @Test
    void aLinkAboveAHooksFileIsNotRead() {
        prepare();
        hook("mkdir made; touch made/private.txt");

        hook(knowing("rm -r made; ln -s $O made"));

        assertThat(shell(project(), "cat clone.git/indexes/*/prints"))
                .contains("made/private.txt")
                .doesNotContain(shell(operators, "sha256sum private.txt").substring(0, 64));
    }

    @Test
    void anObjectUnderAFalseIdReplacesNothing() {
        String wanted = shell(temp, "echo true | git hash-object --stdin");

        job("""
            echo true > a; git add a; git commit -qm A; id=$(git rev-parse HEAD:a); lie=$(echo lie | git hash-object -w --stdin)
            place() { echo .git/objects/$(echo $1 | sed 's|..|&/|'); }
            mv -f $(place $lie) $(place $id)
            """);

        assertThat(inClone("cat-file", "blob", wanted)).isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mkfifo .gitignore",
                "mkdir d; touch d/a; mkfifo d/.gitattributes",
                "mkdir d; touch d/a; mkfifo d/.gitattributes; chmod 100 d",
                "git init -q d; rm d/.git/HEAD; mkfifo d/.git/HEAD",
                "git init -q d; ln -s $O/pipe/HEAD d/.git/commondir",
                "mkdir d; echo \"gitdir: $O/pipe\" > d/.git",
                "git update-index --skip-worktree app/a; rm -r app; ln -s $O/pipe app; echo app > .gitignore; touch .gitattributes",
                "echo $C > .git/HEAD; rm .git/objects/info/alternates; mkfifo .git/objects/info/alternates",
                "echo $C > .git/HEAD; mkdir .git/objects/pack; mkfifo .git/objects/pack/multi-pack-index"
            })
    void noPipeIsWaitedOn(String script) {
        repo.commit("main", "app/a", "1\n");
        shell(operators, "mkdir -p pipe/objects pipe/refs; cd pipe; mkfifo HEAD config packed-refs .gitattributes");

        for (boolean reviews : new boolean[] {true, false}) {
            prepare();
            agent(knowing("touch kept; " + script));
            if (reviews) {
                clone.discardChanges(BRANCH, start);
            } else {
                unkept();
            }
        }

        assertThat(files()).contains("kept");
    }

    @Test
    void aHooksPipeIsNotWaitedOnAndItsGitHooksStay() {
        prepare();

        hook("mkfifo .gitignore; ln -s ../../README.md .git/hooks/pre-commit");

        assertThat(worktree.resolve(".gitignore")).doesNotExist();
        assertThat(worktree.resolve(".git/hooks/pre-commit")).isSymbolicLink();
    }

    @Test
    void aHugeFileInTheGitFolderIsNamedAndNotRead() {
        assertThat(unkeptOf("dd if=/dev/null of=.git/packed-refs bs=1048576 seek=4096 2>/dev/null"))
                .contains("packed-refs is too large");
    }

    @Test
    void foldersThatAreNestedBeyondTheLongestPathAreCleanedAway() {
        prepare();
        agent(
                "name=$(printf %0200d 0); mkdir deep; for i in $(seq 30); do mkdir up; mv deep up/$name; mv up deep; done");

        clone.discardChanges(BRANCH, start);

        assertThat(agent("ls")).isEqualTo("README.md");
    }

    @Test
    void aWorktreeThatHasVanishedIsNamedWithItsCommits() {
        Path gone = temp.resolve("gone");

        assertThat(unkeptOf(
                        "git worktree add -q --detach %1$s; cd %1$s; touch x; git add x; git commit -qm X; rm -r %1$s"
                                .formatted(gone)))
                .contains("x in the detached commit", "the git worktree " + gone + " outside its own");
    }

    @Test
    void aWorktreeThatTheAgentRemovedStopsNothing() {
        assertThat(unkeptOf("git worktree add -q --detach ../x; git worktree remove ../x;"
                        + " git worktree add -q --detach in; rm -r in"))
                .isEmpty();
    }
}
