package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import org.junit.jupiter.api.Test;

/** {@code sluice merge} and the dashboard's Merge, on GitHub. */
class PersonsMergeTest extends OnGitHub {
    private static final MergeOptions PLAIN = MergeOptions.builder().build();

    @Test
    void aReviewedGreenHeadIsMergedAndTheNextIsRefusedSinceItsChecksRanOnTheOldBase() {
        start(WorkflowType.PIPELINE);
        long first = ready("One");
        long second = ready("Two");

        assertThat(merge(first, PLAIN).state()).isEqualTo(PullRequest.State.MERGED);
        assertThat(merge(first, PLAIN).state()).as("a repeat").isEqualTo(PullRequest.State.MERGED);
        assertRefused(second, "the base has moved");

        merge(second, MergeOptions.forced());
        pollUntilIn(first, "Done");
        pollUntilIn(second, "Done");
    }

    @Test
    void whatNoPollHasSeenYetRefusesTheMerge() {
        start(WorkflowType.PIPELINE);
        long issue = ready("One");
        PullRequest seen = rig.pr("#" + issue);

        github.checks().fail(seen.head(), "lint", "red");
        assertRefused(issue, "these checks fail: lint");
        github.checks().pass(seen.head(), "lint");
        github.pulls().requestChanges(seen.number(), GitHubSimulator.MAINTAINER, "No");
        assertRefused(issue, "a reviewer asks for changes");
        rig.repo.commit(seen.branch(), "unseen.txt", "nobody looked\n");
        assertRefused(issue, "no agent has reviewed");
        assertThatThrownBy(() -> merge(
                        issue,
                        MergeOptions.builder().head(seen.head()).force(true).build()))
                .isExactlyInstanceOf(SluiceException.class)
                .hasMessageContaining("has moved on");
    }

    @Test
    void aHeadWithNoCheckIsMergedOnlyOnceCiHasHadTimeToBegin() {
        start(WorkflowType.PIPELINE);
        github.checks().onEachHead(head -> {});
        long issue = queue("One");
        pollUntilIn(issue, "In Review");

        assertRefused(issue, "no check has reported yet");
        polls(2);
        assertThat(merge(issue, PLAIN).state()).isEqualTo(PullRequest.State.MERGED);
    }

    @Test
    void forceDoesNotPassTheForgesOwnRules() {
        start(WorkflowType.PIPELINE);
        github.settings().requireApproval();
        long issue = ready("One");

        assertThatThrownBy(() -> merge(issue, MergeOptions.forced()))
                .hasMessageContaining("the forge wants an approval first");
    }

    @Test
    void theLifecyclesGatesAreNotPassedWithoutForce() {
        start(WorkflowType.LIFECYCLE);
        rig.agent.always(Stage.REVIEW, call -> {
            rig.sluice().pause();
            return Puppet.says(Verdict.PASS).run(call);
        });
        long issue = queue("One");
        pullRequest(issue);
        pollUntil("it is reviewed", () -> !prompts(Stage.REVIEW).isEmpty());
        polls(1);

        assertRefused(issue, "Sluice isn't done with it");
    }

    @Test
    void notEvenForceBringsBackWhatWasPurgedFromTheBase() {
        start(WorkflowType.PIPELINE);
        String leak = rig.repo.commit("main", "leaked.env", "KEY=1\n");
        long issue = ready("One");
        rig.repo.git("update-ref", "refs/heads/main", leak + "^");
        String base = rig.repo.head("main");

        assertThatThrownBy(() -> merge(issue, MergeOptions.forced()))
                .isExactlyInstanceOf(SluiceException.class)
                .hasMessageContaining("main was rewritten");
        assertThat(rig.repo.head("main")).isEqualTo(base);
    }

    @Test
    void aRequiredCheckThatWasSkippedRefusesTheMergeOfAHeldTicket() {
        start(WorkflowType.LIFECYCLE);
        github.settings().requireApproval();
        long issue = queue("One");
        pollUntil("it is reviewed", () -> !prompts(Stage.LESSONS).isEmpty());
        polls(1);
        PullRequest pr = rig.pr("#" + issue);
        github.checks().run(pr.head(), CHECK, "SKIPPED");
        pollUntilIn(issue, "Needs Human");
        github.pulls().approve(pr.number(), GitHubSimulator.MAINTAINER);

        assertRefused(issue, "these required checks haven't passed: " + CHECK);
    }

    private long ready(String title) {
        long issue = queue(title);
        pollUntilIn(issue, "In Review");
        polls(1);
        return issue;
    }

    private PullRequest merge(long issue, MergeOptions options) {
        return rig.sluice().merge(Rig.PROJECT, "#" + issue, options);
    }

    private void assertRefused(long issue, String reason) {
        String base = rig.repo.head("main");
        assertThatThrownBy(() -> merge(issue, PLAIN))
                .isInstanceOf(MergeRefusedException.class)
                .hasMessageContaining(reason);
        assertThat(rig.repo.head("main")).isEqualTo(base);
    }
}
