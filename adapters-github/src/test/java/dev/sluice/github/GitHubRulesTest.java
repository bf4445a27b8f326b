package dev.sluice.github;

import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.github.RepositorySettings;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the base's rules make of a pull request, and what the diagnosis says of them. */
class GitHubRulesTest extends WithPullRequest {
    private RepositorySettings settings;

    @BeforeEach
    void findSettings() {
        settings = github.settings();
    }

    @Test
    void aMissingApprovalHasNoObstacleAndComesBeforeAnUpdateButAfterAConflict() {
        settings.requireApproval();
        settings.requireUpToDate();
        github.git().commit("main", "b.txt", "b\n");
        assertThat(read().mergeability()).isEqualTo(Mergeability.BLOCKED);
        assertThat(read().obstacle()).isEmpty();

        pulls.requestChanges(number, MAINTAINER, "No");
        assertThat(obstacle()).isEqualTo("a reviewer has requested changes");

        String approval = pulls.review(number, MAINTAINER, "APPROVED", "");
        assertThat(read().mergeability()).isEqualTo(Mergeability.BEHIND);

        pulls.dismiss(number, approval);
        github.git().commit("main", "a.txt", "other\n");
        assertThat(read().mergeability()).isEqualTo(Mergeability.CONFLICTING);
    }

    @Test
    void aPushThatDismissesTheApprovalWaitsForAnother() {
        settings.requireApproval();
        settings.dismissStaleApprovals();
        pulls.approve(number, MAINTAINER);
        assertThat(read().mergeability()).isEqualTo(Mergeability.MERGEABLE);

        github.git().commit(BRANCH, "b.txt", "b\n");

        assertThat(read().mergeability()).isEqualTo(Mergeability.BLOCKED);
        assertThat(read().obstacle()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachCauseIsNamedInOneRequest(boolean classic) {
        if (classic) {
            settings.useClassicProtection();
        }
        settings.requireChecks("build");
        String thread = pulls.startThread(number, "a.txt", 1, STRANGER, "Why?");
        assertThat(obstacle()).isEqualTo("the required check build hasn't reported");
        assertThat(github.requestCount()).isOne();

        checks.run(head, "build", "QUEUED");
        assertThat(obstacle()).isEqualTo("the required check build hasn't finished");
        checks.fail(head, "build", "");
        assertThat(obstacle()).isEqualTo("the required check build has failed");

        checks.pass(head, "build");
        settings.requireResolvedThreads();
        assertThat(obstacle()).isEqualTo("a review thread is unresolved");

        pulls.resolve(number, thread);
        settings.requireSignatures();
        assertThat(obstacle()).contains("unsigned commits").doesNotContain("thread");
    }

    @Test
    void aRuleWhoseStateIsHiddenIsOnlySuspected() {
        settings.requireDeployments("staging");
        settings.blockByRules("CODE_SCANNING");
        assertThat(obstacle()).contains("doesn't say which rule", "a deployment to staging", "code scanning");

        settings.useClassicProtection();
        assertThat(obstacle()).isEqualTo("GitHub doesn't say which rule blocks it");
    }

    @Test
    void rulesThatCannotBeReadLeaveThePullRequestReadable() {
        github.faults().spoilNextReply(Request.graphQl("query Pulls"), "repository", "pr" + number, "baseRef", "rules");

        assertThat(read().mergeability()).isEqualTo(Mergeability.MERGEABLE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDiagnosisReadsTheRulesOfTheProjectsOwnBase(boolean classic) {
        if (classic) {
            settings.useClassicProtection();
        }
        github.git().run("branch", "release/1", "main");
        settings.protectOnly("release/1");
        settings.requireMergeQueue();
        settings.requireSignatures();
        settings.requireLinearHistory();
        settings.requireResolvedThreads();
        settings.blockByRules("UPDATE");

        assertThat(forge.diagnose()).isEmpty();
        assertThat(forge.diagnose("release/1"))
                .allMatch(warning -> warning.startsWith("The branch release/1 "))
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("merge_group"),
                        warning -> assertThat(warning).contains("signed commits"),
                        warning -> assertThat(warning).contains("linear history"),
                        warning -> assertThat(warning).contains("threads"),
                        warning -> assertThat(warning).contains("who may update"));
    }

    @Test
    void theDiagnosisReadsWhatOnlyARulesetShows() {
        settings.requireApproval();
        settings.requireChecks("build");
        assertThat(forge.diagnose()).isEmpty();

        settings.allowMergeMethods("REBASE");
        settings.dismissStaleApprovals();
        settings.requireDeployments("staging");
        assertThat(forge.diagnose())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("forbids squash"),
                        warning -> assertThat(warning).contains("dismisses approvals"),
                        warning -> assertThat(warning).contains("deployment to staging"));
        assertThatThrownBy(() -> forge.checkMerging(Optional.of("main"))).hasMessageContaining("forbids squash");
    }

    private String obstacle() {
        PullRequest pull = read();
        assertThat(pull.mergeability()).isEqualTo(Mergeability.BLOCKED);
        return pull.obstacle().orElseThrow();
    }
}
