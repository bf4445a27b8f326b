package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.REJECTED;
import static dev.sluice.port.ServiceException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pushes that a hook refuses in GitHub's words. */
class RefusedPushTest extends CloneFixture {
    private void refuseOnce(String words) {
        Disk.write(repo.folder().resolve("refusal"), "A long banner comes first.\n".repeat(60) + words + "\n");
        Disk.write(repo.folder().resolve("hooks/pre-receive"), "#!/bin/sh\ncat refusal; rm \"$0\"; exit 1\n");
        shell(repo.folder(), "chmod +x hooks/*");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.",
                "error: GH013: Repository rule violations found\n- Timed out validating rule, please try again",
                "fatal error in commit_refs",
                "Internal Server Error"
            })
    void aRefusalThatPassesIsTriedAgain(String words) {
        String commit = job("echo 1 > a");
        refuseOnce(words);

        assertFails(UNAVAILABLE, () -> clone.branches().publish(BRANCH, commit)).contains("refused the push");

        assertThat(clone.branches().publish(BRANCH, commit)).isEqualTo(repo.head(BRANCH));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "refusing to allow a Personal Access Token to create or update workflow `.github/workflows/ci.yml` without `workflow` scope",
                "refusing to allow an OAuth App to create or update workflow `.github/workflows/ci.yml` without `workflow` scope",
                "refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission"
            })
    void aWorkflowFileThatOnlyTheBaseChangedNamesThePermissionAndCanBePushedAgain(String words) {
        String commit = published("echo 1 > a");
        repo.commit("main", ".github/workflows/ci.yml", "on: push\n");
        refuseOnce(words);

        assertFails(REJECTED, () -> clone.branches().mergeBase(BRANCH, commit))
                .contains(".github/workflows/ci.yml", "only the base", "Workflows permission", "retry the ticket");

        assertThat(clone.branches().mergeBase(BRANCH, commit).merged()).isTrue();
        assertThat(repo.files(BRANCH)).contains("a", ".github/workflows/ci.yml");
    }
}
