package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.GitCredentials;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubmodulesTest extends CloneFixture {
    private static final String GIT = "git -c protocol.file.allow=always -c user.name=A -c user.email=a@b ";

    private TestRepository lib;
    private String pinned;

    @BeforeEach
    void addSubmodules() {
        TestRepository.bare(temp.resolve("deep.git")).commit("main", "deep.txt", "deep\n");
        lib = TestRepository.bare(temp.resolve("lib.git"));
        lib.commit("main", "lib.txt", "lib\n");
        shell(temp, "git clone -q lib.git lib; cd lib; " + add("../deep.git deep"));
        pinned = lib.head("main");
        inFreshClone("main", add("../lib.git vendor/lib"));
    }

    private static String add(String addressAndPath) {
        return GIT + "submodule add -q " + addressAndPath + "; " + GIT + "commit -qm Add; git push -q";
    }

    private String pin() {
        return inClone("rev-parse", BRANCH + ":vendor/lib");
    }

    @Test
    void submodulesAreCheckedOutRecursivelyFromRelativeAddresses() {
        clone.branches().checkAccess();
        prepare();
        hook("git submodule update --init --recursive");

        assertThat(
                        agent(
                                "cat vendor/lib/lib.txt vendor/lib/deep/deep.txt; git status -s; touch a; git add -A; git commit -qm A"))
                .isEqualTo("lib\ndeep");
        assertThat(commit()).isEmpty();
        assertThat(inClone("diff", "--name-only", start, BRANCH)).isEqualTo("a");
        assertThat(clone.repository()
                        .checkOut(BRANCH, clone.head(BRANCH), temp.resolve("check"))
                        .resolve("vendor/lib/deep/deep.txt"))
                .hasContent("deep");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cd vendor/lib; echo 2 > lib.txt; git commit -qam Two                               | has a commit",
                "cd vendor/lib; echo 2 > lib.txt; git commit -qam Two; cd ../..; git commit -qam Up | has a commit",
                "cd vendor/lib; echo 2 > lib.txt; git stash -q                                      | has a commit",
                "cd vendor/lib; echo 2 > lib.txt; git commit -qam Two; git tag v9; git push -q origin v9 ;: | has a commit",
                "git update-index --cacheinfo 160000,$(git rev-parse HEAD),vendor/lib               | has a commit",
                "echo 2 > vendor/lib/lib.txt                                                        | lib.txt",
                "echo 2 > vendor/lib/new.txt                                                        | new.txt",
                "rm -rf vendor/lib/.git; echo 2 > vendor/lib/lib.txt                                | lib.txt",
                "echo 2 > vendor/lib/deep/deep.txt                                                  | deep.txt"
            })
    void workInsideASubmoduleStopsTheTicketAndIsPinnedNowhere(String script, String named) {
        assertThat(unkeptOf("touch a; set +e; " + script)).contains("the submodule vendor/lib", named);

        assertThat(files()).contains("a");
        assertThat(inClone("log", "--format=", "--name-only", start + ".." + BRANCH))
                .isEqualTo("a");
        assertThat(pin()).isEqualTo(pinned);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cd vendor/lib; git fetch -q; git checkout -q origin/main",
                "git submodule update -q --remote",
                "git submodule absorbgitdirs; git -C vendor/lib checkout -q origin/main; git add -A"
            })
    void theAgentMayMoveASubmoduleToACommitThatItsRepositoryHas(String script) {
        String newer = lib.commit("main", "lib.txt", "newer\n");

        published(script);

        assertThat(pin()).isEqualTo(newer);
        assertThat(inFreshClone(BRANCH, "cat vendor/lib/lib.txt")).isEqualTo("newer");
    }

    @Test
    void aSubmoduleFollowsTheBaseThroughAMergeAndForgetsAReviewersEdit() {
        job("touch a");
        agent("echo 2 > vendor/lib/lib.txt");
        clone.discardChanges(BRANCH, clone.head(BRANCH));
        String newer = lib.commit("main", "more.txt", "more\n");
        inFreshClone("main", GIT + "submodule update -q --remote; " + GIT + "commit -qam Up; git push -q");

        prepare();
        clone.beginBaseMerge(BRANCH);

        assertThat(agent("cat vendor/lib/lib.txt vendor/lib/more.txt")).isEqualTo("lib\nmore");
        assertThat(commit()).isEmpty();
        assertThat(pin()).isEqualTo(newer);
    }

    @Test
    void whatAHookBuildsInASubmoduleStopsNothing() {
        prepare();
        hook("touch vendor/lib/built.o; echo local >> vendor/lib/lib.txt");

        assertThat(job("test -e vendor/lib/built.o")).isEqualTo(start);
    }

    @Test
    void anAddressThatTheAgentWroteIsProtectedAndNeverCalled() throws IOException {
        try (HttpRepository agents = new HttpRepository(lib.folder(), "bot:made-up")) {
            clone = cloneOf(
                    repo.url(), Optional.empty(), Optional.of(new GitCredentials(agents.host(), "bot", "made-up")));
            job("git config -f .gitmodules submodule.vendor/lib.url " + agents.url()
                    + "; git -C vendor/lib config core.fsmonitor 'touch " + temp.resolve("ran") + "'");
            clone.branches().dropWorktree(BRANCH);
            Disk.delete(project().resolve("clone.git/modules"));

            prepare();

            assertThat(barred()).isEqualTo(".gitmodules is a protected path");
            assertThat(worktree.resolve("vendor/lib/lib.txt")).hasContent("lib");
            assertThat(agents.logins).isEmpty();
            assertThat(temp.resolve("ran")).doesNotExist();
        }
    }

    @Test
    void aNewSubmoduleIsHeldAndOnceApprovedClonesWhole() {
        String commit = job(GIT + "submodule add -q " + temp.resolve("deep.git") + " extra");
        assertThat(barred()).isEqualTo(".gitmodules is a protected path");

        clone.branches().approve(BRANCH, commit);
        published("touch a");

        assertThat(inFreshClone(BRANCH, "cat extra/deep.txt")).isEqualTo("deep");
    }

    @Test
    void aCommitInANewSubmoduleIsNamed() {
        assertThat(unkeptOf(GIT + "submodule add -q " + temp.resolve("deep.git") + " extra; cd extra; " + GIT
                        + "commit -q --allow-empty -m Mine"))
                .contains("the submodule extra has a commit");
        assertThat(files()).doesNotContain("extra");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLinkAboveASubmoduleLeadsNoCleanUpOutside(boolean byHook) {
        repo.commit("main", ".gitignore", "vendor\n");
        shell(temp, "mkdir -p operator/lib; echo mine > operator/lib/notes");
        prepare();

        agent("rm -rf vendor; ln -s " + temp.resolve("operator") + " vendor");
        if (byHook) {
            clone.noteHook(BRANCH, true);
        }
        clone.discardChanges(BRANCH, start);
        prepare();

        assertThat(shell(temp, "ls -A operator/lib")).isEqualTo("notes");
    }

    @Test
    @Timeout(120)
    void aSubmodulesRefsAreNotSoughtOutside() {
        String operators = shell(temp, "mkdir -p operator/objects operator/refs; cd operator; mkfifo packed-refs; pwd");

        unkeptOf("touch kept; cd vendor/lib/.git; echo 'ref: refs/x' > HEAD; echo " + operators + " > commondir");

        assertThat(files()).contains("kept");
    }

    @Test
    void aSubmoduleThatIsPutBackIsPinnedOnlyAtAPublishedCommit() {
        job("git rm -q --cached vendor/lib; rm -rf vendor/lib");

        assertThat(unkeptOf("git init -q vendor/lib; cd vendor/lib; " + GIT + "commit -q --allow-empty -m Mine;"
                        + " git update-ref refs/remotes/origin/main HEAD; cd ../..; git add vendor/lib"))
                .contains("the submodule vendor/lib has a commit");
        assertThat(files()).doesNotContain("vendor/lib");
    }

    @Test
    void aNewSubmoduleBorrowsNoRepositoryFromOutside() {
        assertThat(unkeptOf("git config -f .gitmodules submodule.extra.path extra; mkdir extra; echo 'gitdir: "
                        + temp.resolve("lib/.git") + "' > extra/.git; git add extra"))
                .contains("the submodule extra has a commit")
                .doesNotContain("lib.txt");
        assertThat(files()).doesNotContain("extra");
    }

    @Test
    void aWorktreeOfASubmoduleThatHasVanishedIsNamed() {
        assertThat(unkeptOf("git -C vendor/lib worktree add -q --detach %1$s; rm -r %1$s".formatted(temp.resolve("x"))))
                .contains("in the submodule vendor/lib, the agent left the git worktree");
    }

    @Test
    void aJobsIgnoredFilesInASubmoduleReachNoLaterJob() {
        job("echo '*' > vendor/lib/deep/.gitignore; touch vendor/lib/deep/built");

        prepare();

        assertThat(agent("ls -A vendor/lib/deep")).isEqualTo(".git\nREADME.md\ndeep.txt");
    }

    @Test
    void aReviewerCannotMoveASubmoduleThatAHookCheckedOut() {
        inFreshClone(
                "main",
                "git config -f .gitmodules submodule.vendor/lib.update none; " + GIT + "commit -qam None; git push -q");
        prepare();
        hook(GIT + "clone -q " + lib.url() + " vendor/lib");
        clone.noteSetUp(BRANCH);

        agent("git -C vendor/lib checkout -q HEAD~");
        clone.discardChanges(BRANCH, start);

        assertThat(job("true")).isEqualTo(start);
        assertThat(pin()).isEqualTo(pinned);
        assertThat(clone.isNew(BRANCH)).as("the hook runs again").isTrue();
    }

    @Test
    void aSubmoduleCanBeRemovedOrTurnedIntoPlainFiles() {
        job(
                "cp -R vendor/lib ../copy; rm -rf vendor/lib; git rm -q vendor/lib; mkdir -p vendor/lib; cp ../copy/lib.txt vendor/lib");

        assertThat(files()).containsExactly(".gitmodules", "README.md", "vendor/lib/lib.txt");
        assertThat(job("true")).isEqualTo(start);
    }

    @Test
    void overHttpARelativeAddressGetsTheSameLogin() throws IOException {
        try (HttpRepository server = new HttpRepository(repo.folder(), "bot:made-up")) {
            clone = cloneOf(server.url().replace("://", "://bot:made-up@"), Optional.empty(), Optional.empty());

            prepare();
            assertThat(worktree.resolve("vendor/lib/deep/deep.txt")).hasContent("deep");
            assertThat(shell(project(), "grep -rl made-up . || true")).isEmpty();

            inFreshClone("main", add(lib.url() + " local"));
            assertFails(UNAUTHORIZED, clone.branches()::checkAccess)
                    .contains("the submodule local", "transport 'file' not allowed");
        }
    }

    @Test
    void aSubmoduleThatCannotBeFetchedRefusesTheProject() {
        lib.git("update-ref", "refs/heads/main", "main~");
        lib.git("-c", "gc.reflogExpireUnreachable=now", "gc", "-q", "--prune=now");
        assertFails(UNAUTHORIZED, clone.branches()::checkAccess)
                .contains("the submodule vendor/lib", "has no commit " + pinned);

        Disk.delete(lib.folder());
        assertFails(UNAUTHORIZED, this::prepare).contains("the submodule vendor/lib", "can't find a git repository");
    }

    @ParameterizedTest
    @CsvSource({
        "https://host/acme/shop.git, ../lib.git, https://host/acme/lib.git",
        "https://host/acme/shop/, ../../other/lib, https://host/other/lib",
        "git@host:acme/shop.git, ../../lib.git, git@host:lib.git",
        "ssh://git@host:2222/acme/shop, ./lib, ssh://git@host:2222/acme/shop/lib",
        "https://host/acme/shop, git@other:lib, git@other:lib"
    })
    void addressesResolveAsGitResolvesThem(String parent, String declared, String resolved) {
        assertThat(RemoteUrl.of(parent, Optional::empty).ofSubmodule(declared, Optional.empty()))
                .hasToString(resolved);
    }
}
