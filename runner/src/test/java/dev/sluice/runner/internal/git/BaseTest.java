package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.TestRepository;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A repository whose default branch changes. */
class BaseTest extends CloneFixture {
    private void makeDefault(String branch) {
        repo.git("symbolic-ref", "HEAD", "refs/heads/" + branch);
    }

    @Test
    void theNextJobStartsFromTheNewDefault() {
        repo.git("branch", "trunk", "main");
        repo.commit("main", "old", "1\n");
        prepare();
        String trunk = repo.commit("trunk", "a", "1\n");
        makeDefault("trunk");

        prepare();

        assertThat(start).isEqualTo(trunk);
        assertThat(restarted().branches().base()).isEqualTo("trunk");
    }

    @Test
    void workUnderWayOutlivesARename() {
        String commit = job("touch a");
        repo.git("branch", "-m", "main", "trunk");

        assertThat(clone.branches().publish(BRANCH, commit)).isEqualTo(commit);
        assertThat(clone.branches().base()).isEqualTo("trunk");
    }

    @Test
    void workOnCommitsThatTheNewDefaultLacksIsSetAsideAndSaysSo() {
        repo.git("branch", "trunk", "main");
        repo.commit("main", "old", "1\n");
        String commit = job("touch a");
        makeDefault("trunk");

        assertFails(REJECTED, () -> clone.branches().measure(BRANCH, commit)).contains("is now trunk");
        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains("is now trunk");
        assertFails(REJECTED, this::prepare).contains("refs/sluice/set-aside/" + BRANCH);

        assertThat(inClone("rev-parse", "refs/sluice/set-aside/" + BRANCH)).isEqualTo(commit);
        published("touch b");
        assertThat(repo.files(BRANCH)).containsExactly("README.md", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"base", "repo", "default twice"})
    void howeverTheBaseChangesTheOldOnesCommitsStayOut(String changed) {
        repo.git("branch", "trunk", "main");
        repo.git("clone", "-q", "--bare", repo.url(), temp + "/fork.git");
        repo.commit("main", "private", "1\n");
        String commit = job("touch a");

        switch (changed) {
            case "base" -> clone = cloneOf(repo.url(), Optional.of("trunk"), Optional.empty());
            case "repo" -> clone = cloneOf(temp + "/fork.git", Optional.empty(), Optional.empty());
            default -> {
                makeDefault("trunk");
                clone.branches().checkAccess();
                repo.git("branch", "-m", "trunk", "renamed");
            }
        }

        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains("lacks commits");
        assertFails(REJECTED, this::prepare).contains("set-aside");
        published("touch b");
        assertThat(files()).containsExactly("README.md", "b");
    }

    @Test
    void aWorkingCopysCheckedOutBranchIsNotFollowedUntilTheBaseIsGone() {
        repo = TestRepository.checkedOut(temp.resolve("mine"));
        clone = restarted();
        prepare();

        repo.git("switch", "-qc", "feature");
        prepare();
        assertThat(clone.branches().base()).isEqualTo("main");

        repo.git("branch", "-D", "main");
        prepare();
        assertThat(clone.branches().base()).isEqualTo("feature");
    }

    @Test
    void aRepositoryThatUsesSha256IsRefused() {
        shell(
                temp,
                "git init -q --object-format=sha256 new; git -C new -c user.name=A -c user.email=a@b commit -q --allow-empty -m A");

        assertFails(
                        UNAUTHORIZED,
                        cloneOf(temp + "/new", Optional.empty(), Optional.empty())
                                .branches()::checkAccess)
                .contains("SHA-256");
    }
}
