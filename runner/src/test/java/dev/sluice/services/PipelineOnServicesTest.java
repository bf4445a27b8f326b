package dev.sluice.services;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Verdict;
import dev.sluice.runner.TicketStatus;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineOnServicesTest extends OnServices {
    @Test
    void aTicketGoesFromTodoToDoneAndAnUnlabelledOneIsLeftAlone() {
        String unlabelled = add("Todo");
        linear.unlabel(unlabelled, LinearSimulator.LABEL);
        String key = addWithOpenPullRequest();
        assertThat(linear.attachments(key)).singleElement().asString().endsWith("/pull/" + pullRequest(key));

        github.pulls().merge(pullRequest(key));
        pass(POLL);

        assertThat(rig.state(key)).isEqualTo("merged");
        assertThat(linear.writtenColumns(key)).containsExactly("In Progress", "In Review", "Done");
        assertThat(github.git().files("main")).contains(key + ".txt");
        assertThat(rig.agent.stages(unlabelled)).isEmpty();
        assertThat(slack.messages()).isEmpty();
    }

    @Test
    void linearsOwnAutomationIsCorrectedOnceWithoutAFight() {
        linear.automate("start", "In Progress");
        String key = addWithOpenPullRequest();

        tellLinear("start", key);
        assertThat(linear.column(key)).isEqualTo("In Progress");
        pass(Duration.ofMinutes(3));

        assertThat(linear.writtenColumns(key)).containsExactly("In Progress", "In Review", "In Review");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, REVIEW);
    }

    @Test
    void anAgentsSummaryClosesAndMovesNothingElse() {
        linear.automate("start", "In Progress");
        linear.automate("merge", "Done");
        String other = add("Triage");
        long issue = github.project().file("Another task", "");
        rig.agent.always(
                DEVELOP,
                work -> Puppet.develops().run(work).toBuilder()
                        .text("Fixes #" + issue + ". Closes " + other + ".")
                        .build());
        String key = addWithOpenPullRequest();
        var before = github.project().get(issue);

        tellLinear("start", key);
        github.pulls().merge(pullRequest(key));
        tellLinear("merge", key);

        assertThat(github.pulls().get(pullRequest(key)).body()).contains("Fixes", "Closes");
        assertThat(github.project().get(issue)).isEqualTo(before);
        assertThat(linear.column(other)).isEqualTo("Triage");
    }

    @Test
    void anOldMergedPullRequestOnTheBranchIsNotTakenForThisRuns() {
        github.git().commit("agent/eng-1", "old.txt", "old");
        long old = github.pulls().open("agent/eng-1", "The first attempt", "");
        github.pulls().merge(old);
        rig.clock.advance(Duration.ofDays(1));

        String key = addWithOpenPullRequest();

        assertThat(pullRequest(key)).isGreaterThan(old);
        assertThat(linear.column(key)).isEqualTo("In Review");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "unlabel", "trash", "delete", "change team"})
    void aCardTakenAwayJustAsTheAgentFinishesGetsNoPullRequest(String how) {
        linear.addTeam("OPS");
        String key = add("Todo");
        rig.agent.always(REVIEW, review -> {
            switch (how) {
                case "cancel" -> linear.cancel(key);
                case "unlabel" -> linear.unlabel(key, LinearSimulator.LABEL);
                case "trash" -> linear.trash(key);
                case "delete" -> linear.delete(key);
                default -> linear.moveToTeam(key, "OPS");
            }
            return Answer.of(Verdict.PASS);
        });

        rig.settle();

        assertThat(rig.sluice().status()).extracting(TicketStatus::state).containsExactly("paused");
        assertThat(linear.requestsDuring(() -> pass(POLL))).noneMatch(Request::isWrite);
        assertThat(github.pulls().all()).isEmpty();
    }

    @Test
    void aBlockedAgentIsParkedOnceWithItsReasonOnTheTicketAndEscapedInSlack() {
        rig.agent.always(
                DEVELOP,
                work -> Answer.of(Verdict.NEEDS_HUMAN).toBuilder()
                        .text("Ask <!channel> & co")
                        .build());
        String key = add("Todo");

        rig.settle();
        linear.label(key, "urgent");
        pass(Duration.ofMinutes(2));

        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
        assertThat(linear.column(key)).isEqualTo("Backlog");
        assertThat(linear.comments(key)).singleElement().asString().contains("Ask <!channel> & co");
        assertThat(slack.messages()).singleElement().asString().contains(key, "Ask &lt;!channel&gt; &amp; co");
    }

    @Test
    void aCycleFailsItsMembersAndAlertsOnce() {
        String first = add("Todo");
        String second = add("Todo");
        linear.block(first, second);
        linear.block(second, first);

        pass(Duration.ofMinutes(1));

        assertThat(List.of(linear.column(first), linear.column(second))).containsOnly("Backlog");
        assertThat(slack.messages()).singleElement().asString().contains(first, second);
        assertThat(rig.agent.calls()).isEmpty();
    }

    @Test
    void aChangeThatKeepsFailingReviewIsFlaggedAsADraftAndAlertsOnce() {
        rig.agent.always(
                REVIEW,
                review -> Answer.of(Verdict.FAIL).toBuilder()
                        .addFindings(new Finding("Off by one", "", true))
                        .build());

        String key = addWithOpenPullRequest();
        pass(POLL);

        var pull = github.pulls().get(pullRequest(key));
        assertThat(pull.draft()).isTrue();
        assertThat(pull.body()).contains("Off by one");
        assertThat(slack.messages()).singleElement().asString().contains(key, "flagged");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCanceledOrBinnedBlockerHoldsItsDependentAndAlertsOnce(boolean binned) {
        String blocker = add("Backlog");
        String dependent = add("Todo");
        linear.block(dependent, blocker);
        rig.clock.advance(Duration.ofMinutes(10));
        add("Triage");
        rig.settle();

        if (binned) {
            linear.trash(blocker);
        } else {
            linear.cancel(blocker);
        }
        pass(Duration.ofMinutes(1));
        assertThat(slack.messages()).singleElement().asString().contains(dependent, blocker);
        rig.pass(Duration.ofHours(1));

        assertThat(slack.messages()).hasSize(1);
        assertThat(rig.agent.calls()).isEmpty();
    }

    @Test
    void aBlockerThatNoPollShowsIsFoundBeforeDispatchAndItsRemovalAtTheFullListing() {
        String blocker = add("Backlog");
        String key = add("Todo");
        rig.sluice().pause();
        rig.settle();
        linear.block(key, blocker);
        rig.sluice().resume();
        pass(POLL);
        assertThat(rig.agent.calls()).isEmpty();

        linear.unblock(key, blocker);
        rig.pass(Duration.ofHours(1));

        assertThat(rig.state(key)).isEqualTo("pr_open");
    }

    @Test
    void aLaggingReplicaDoesNotRestartAFailedTicket() {
        String key = add("Todo");
        rig.agent.always(DEVELOP, work -> {
            Rig.until(() -> linear.column(key).equals("In Progress"));
            linear.lagReads();
            return Answer.failed(Failure.AGENT_ERROR, "It broke");
        });

        pass(Duration.ofMinutes(2));
        linear.catchUp();
        pass(POLL);

        assertThat(rig.state(key)).isEqualTo("failed");
        assertThat(linear.column(key)).isEqualTo("Backlog");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
    }

    private void tellLinear(String event, String key) {
        var pull = github.pulls().get(pullRequest(key));
        linear.pullRequestEvent(event, pull.branch(), pull.title(), pull.body());
    }
}
