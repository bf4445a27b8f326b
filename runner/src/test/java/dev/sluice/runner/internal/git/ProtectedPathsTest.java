package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtectedPathsTest extends CloneFixture {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "echo more >> sluice.yaml | sluice.yaml",
                "mv sluice.yaml other.yaml | sluice.yaml",
                "chmod +x sluice.yaml | sluice.yaml",
                "mkdir src; touch src/sluice.yaml | src/sluice.yaml",
                "mkdir .Claude; mv README.md .Claude/x | .Claude/x",
                "mkdir -p .gitea/workflows; touch .gitea/workflows/ci.yml | .gitea/workflows/ci.yml",
                "mkdir .forgejo; touch .forgejo/CODEOWNERS | .forgejo/CODEOWNERS",
                "ln -s docs .claude | .claude"
            })
    void noKindOfChangeToAProtectedPathIsPushed(String script, String path) {
        repo.commit("main", "sluice.yaml", "poll: 1s\n");
        String commit = job(script);

        assertThat(clone.barred(BRANCH).protectedPaths()).containsExactly(path);
        assertFails(REJECTED, () -> clone.branches().publish(BRANCH, commit)).contains(path);
        assertThat(repo.hasBranch(BRANCH)).isFalse();
    }

    @Test
    void whatAPersonPushedDoesNotBarTheAgentButShowsInTheMeasure() {
        repo.commit("main", "sluice.yaml", "a\nb\nc\nd\ne\n");
        published("touch a");
        repo.commit(BRANCH, "sluice.yaml", "A\nb\nc\nd\ne\n");
        repo.commit("main", "sluice.yaml", "a\nb\nc\nd\nE\n");

        Branches.BaseMerge merge = clone.branches().mergeBase(BRANCH, published("mv README.md moved.md"));

        assertThat(merge.merged()).isTrue();
        assertThat(clone.branches().measure(BRANCH, merge.head()))
                .isEqualTo(new Branches.Change(3, List.of("sluice.yaml")));
    }

    @Test
    void undoingTheBasesChangeInsideAMergeCounts() {
        published("touch a");
        repo.commit("main", "sluice.yaml", "poll: 1s\n");
        prepare();
        assertThat(clone.beginBaseMerge(BRANCH)).isEmpty();
        agent("rm sluice.yaml");

        commit();

        assertThat(clone.barred(BRANCH).protectedPaths()).containsExactly("sluice.yaml");
    }

    @Test
    void aLaterJobThatUndoesTheChangeFreesTheBranch() {
        String pushed = published("touch a");
        job("touch b sluice.yaml");
        job("touch c");
        assertThat(clone.barred(BRANCH).protectedPaths()).containsExactly("sluice.yaml");

        published("rm sluice.yaml");

        assertThat(repo.files(BRANCH)).containsExactly("README.md", "a", "b", "c");
        assertThat(repo.git("rev-parse", BRANCH + "^@")).isEqualTo(pushed);
    }
}
