package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static dev.sluice.port.ServiceException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.GitCredentials;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.testing.Programs;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LfsTest extends CloneFixture {
    private static final String PUSH =
            "; git add -A; git -c user.name=A -c user.email=a@b commit -qm Files; git push -q";

    @BeforeEach
    void track() {
        Programs.require("git-lfs");
        shell(temp, "git lfs install --skip-repo");
        inFreshClone("main", "git lfs track '*.bin'; echo logo > logo.bin" + PUSH);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "git add -A; git commit -qm Files", "git add -A; git stash -q; git stash pop -q"})
    void contentIsCheckedOutAndUploaded(String then) {
        shell(temp, "git lfs uninstall --skip-repo");

        published(
                "grep -qx logo logo.bin; echo 2 > logo.bin; git checkout -q logo.bin; grep -qx logo logo.bin; echo new > new.bin; "
                        + then);

        shell(temp, "git lfs install --skip-repo");
        assertThat(repo.show(BRANCH, "new.bin")).startsWith("version https://git-lfs");
        assertThat(inFreshClone(BRANCH, "cat logo.bin new.bin")).isEqualTo("logo\nnew");
    }

    @Test
    void aCheckGetsTheContentToo() {
        Path files = clone.repository().checkOut("main", repo.head("main"), temp.resolve("check"));

        assertThat(files.resolve("logo.bin")).hasContent("logo");
    }

    @Test
    void aLargeFilePassesOnceTheAgentTracksIt() {
        job("head -c 52428801 /dev/zero > dump.sql");
        assertThat(barred()).contains("dump.sql is 51 MB");

        published("git lfs track '*.sql'");

        assertThat(inFreshClone(BRANCH, "wc -c < dump.sql; git rev-list --count HEAD ^origin/main"))
                .isEqualTo("52428801\n1");
    }

    @Test
    void aSecretInTheContentIsNeitherPushedNorUploaded() {
        String commit = job("echo " + SECRET + " > new.bin");

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit))
                .contains("new.bin holds the value of $NPM_TOKEN");
        published("echo harmless > new.bin");
        assertThat(shell(repo.folder(), "cat lfs/objects/*/*/*"))
                .contains("harmless")
                .doesNotContain(SECRET);
    }

    @Test
    void aPointerWithoutContentIsNamedAndOneToOlderContentIsKept() {
        inFreshClone("main", "echo newer > logo.bin" + PUSH);

        assertThat(
                        unkeptOf(
                                "echo lost > ../lost; git lfs pointer --file ../lost > new.bin; git cat-file blob HEAD~:logo.bin > old.bin"))
                .isEqualTo("new.bin is an LFS pointer to content that exists nowhere");
        clone.branches().publish(BRANCH, clone.head(BRANCH));

        assertThat(inFreshClone(BRANCH, "cat old.bin")).isEqualTo("logo");
    }

    @Test
    void theAddressComesFromTheBaseAlone() {
        TestRepository bases = TestRepository.bare(temp.resolve("bases.git"));
        TestRepository agents = TestRepository.bare(temp.resolve("agents.git"));
        inFreshClone(
                "main",
                "git config -f .lfsconfig lfs.url file://" + bases.url() + "; git lfs push --all origin" + PUSH);
        clone.branches()
                .approve(
                        BRANCH,
                        job("git config -f .lfsconfig lfs.url file://" + agents.url() + "; echo new > new.bin"));

        clone.branches().publish(BRANCH, clone.head(BRANCH));
        Disk.delete(project().resolve("clone.git/lfs"));
        clone.branches().dropWorktree(BRANCH);
        prepare();

        assertThat(agent("cat logo.bin new.bin")).isEqualTo("logo\nnew");
        assertThat(agents.folder().resolve("lfs/objects")).doesNotExist();
    }

    @Test
    void contentThatTheBaseLacksRefusesTheProjectAndContentThatABranchLacksOneTicket() {
        inFreshClone("main", "git checkout -qb agent/t-1; echo lost > lost.bin" + PUSH + " --no-verify origin HEAD");
        assertFails(REJECTED, this::prepare).contains("lost.bin");

        repo.git("branch", "-f", "main", BRANCH);
        assertFails(UNAUTHORIZED, clone.branches()::checkAccess).contains("lost.bin", "git lfs push --all");
        assertFails(UNAUTHORIZED, () -> prepare(clone, "agent/t-2", Set.of())).contains("lost.bin");
    }

    @Test
    void withoutGitLfsTheRepositoryIsRefused() {
        String path = shell(
                temp, "mkdir bin; printf '#!/bin/sh\\nexit 1\\n' > bin/git-lfs; chmod +x bin/*; echo $PWD/bin:$PATH");
        Map<String, String> variables = new HashMap<>(environment());
        variables.put("PATH", path);
        clone = new Clone(
                project(), repo.url(), Optional.empty(), List.of(), Optional::empty, KnownSecrets.NONE, variables);

        assertFails(UNAUTHORIZED, clone.branches()::checkAccess).contains("git-lfs isn't installed");
        assertFails(UNAUTHORIZED, this::prepare).contains("git-lfs isn't installed");
    }

    @Test
    void overHttpTheForgesTokenFetchesAndUploads() throws IOException {
        try (HttpRepository server = new HttpRepository(repo.folder(), "bot:made-up")) {
            clone = cloneOf(
                    server.url(), Optional.empty(), Optional.of(new GitCredentials(server.host(), "bot", "made-up")));
            String commit = job("grep -qx logo logo.bin; echo new > new.bin");

            server.lfsDown = true;
            assertFails(UNAVAILABLE, () -> clone.branches().publish(BRANCH, commit));
            assertThat(repo.hasBranch(BRANCH)).isFalse();

            server.lfsDown = false;
            clone.branches().publish(BRANCH, commit);
            assertThat(inFreshClone(BRANCH, "cat new.bin")).isEqualTo("new");
        }
    }

    @Test
    void aBinaryConflictKeepsBothSidesWithinTheAgentsReach() {
        published("printf 'ours\\0' > logo.bin");
        inFreshClone("main", "printf 'theirs\\0' > logo.bin" + PUSH);
        prepare();

        assertThat(clone.beginBaseMerge(BRANCH)).containsExactly("logo.bin");
        agent("grep -q ours logo.bin; git checkout -q --theirs logo.bin; grep -q theirs logo.bin");

        assertThat(commit()).isEmpty();
        assertThat(inClone("show", BRANCH + ":logo.bin")).isEqualTo(repo.git("show", "main:logo.bin"));
    }
}
