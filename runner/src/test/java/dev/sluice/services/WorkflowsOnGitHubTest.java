package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.WorkflowType;
import dev.sluice.simulators.github.PullRequests;
import dev.sluice.testing.Puppet;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkflowsOnGitHubTest extends OnGitHub {
    @ParameterizedTest
    @EnumSource
    void aLocalCardIsDoneThroughAPullRequestOnGitHub(WorkflowType workflow) {
        start(workflow);
        rig.restart(project -> project.board(Optional.empty()));
        String key = rig.board().add(CardEdit.titled("Add a basket")).key();

        finish(workflow, () -> rig.board().card(key).column());
    }

    @ParameterizedTest
    @EnumSource
    void anIssueIsDoneAndClosesNoOther(WorkflowType workflow) {
        start(workflow);
        long bystander = github.project().file("Something else", "");
        long issue = queue("Add a basket, which fixes #" + bystander);
        rig.agent.always(
                Stage.DEVELOP,
                call -> Puppet.develops().run(call).toBuilder()
                        .text("Fixes #" + bystander)
                        .build());

        finish(workflow, () -> column(issue));

        assertThat(pullRequest(issue).body()).contains("Refs #" + issue);
        assertThat(github.project().get(bystander).closedAs()).isEmpty();
        if (workflow == WorkflowType.LIFECYCLE) {
            assertThat(github.project().get(issue).closedAs()).contains("COMPLETED");
            assertThat(github.project().get(issue).archived()).isTrue();
            assertThat(github.git().branches()).containsOnlyKeys("main");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBlockedIssueStartsFromItsBlockersMergedCode(WorkflowType workflow) {
        start(workflow);
        long dependent = queue("Add a till");
        long blocker = queue("Add a basket");
        github.project().block(dependent, blocker);
        if (workflow == WorkflowType.PIPELINE) {
            github.pulls().merge(pullRequest(blocker).number());
        }

        assertThat(github.git().files(pullRequest(dependent).head())).contains("issue-" + blocker + ".txt");
    }

    @Test
    void anIdlePollIsOneRequestForTheBoardAndOneForTheForge() {
        start(WorkflowType.PIPELINE);
        pullRequest(queue("Add a basket"));
        polls(1);

        assertThat(github.requestsDuring(rig::tick)).hasSize(2);
    }

    @Test
    void redCiGoesBackToTheAgentWithTheLogAndStopsAtTheCap() {
        start(WorkflowType.PIPELINE);
        github.checks().onEachHead(head -> github.checks().job(head, "CI", CHECK, "FAILURE", "expected 2 but was 3"));
        long issue = queue("Add a basket");

        pollUntil("a person is told", () -> !rig.alerts.isEmpty());
        polls(2);

        assertThat(prompts(Stage.DEVELOP)).hasSize(3).last().asString().contains("expected 2 but was 3");
        assertThat(rig.alerts).hasSize(1);
        assertThat(pullRequest(issue).state()).isEqualTo("OPEN");
    }

    private void finish(WorkflowType workflow, Supplier<String> column) {
        if (workflow == WorkflowType.PIPELINE) {
            pollUntil("the card is in review", () -> column.get().equals("In Review"));
            github.pulls().merge(github.pulls().all().get(0).number());
        }
        pollUntil("the card is done", () -> column.get().equals("Done"));

        assertThat(rig.sluice().status())
                .extracting(TicketStatus::state)
                .containsExactly(workflow == WorkflowType.PIPELINE ? "merged" : "done");
        assertThat(github.pulls().all()).extracting(PullRequests.View::state).containsExactly("MERGED");
        assertThat(github.git().files("main")).anyMatch(file -> file.matches("(T|issue)-\\d+\\.txt"));
        assertThat(rig.agent.calls()).extracting(Assignment::stage).doesNotHaveDuplicates();
        assertThat(rig.alerts).isEmpty();
    }
}
