package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static dev.sluice.testing.Rig.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Failure;
import dev.sluice.port.Verdict;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.Transition;
import dev.sluice.testing.Puppet;
import org.junit.jupiter.api.Test;

/** Orders to a failed ticket, which must pay for nothing twice. */
class RetryTest extends PipelineCase {
    @Test
    void aRetryRunsOnlyTheJobThatFailedAndTheJournalTellsItPlainly() {
        String key = Tickets.failed(rig);
        assertThat(rig.alerts).singleElement().asString().contains("`sluice retry`");
        retry(key);
        assertThat(rig.where(key)).isEqualTo("running/In Progress");
        rig.answer(key, DEVELOP, Puppet.develops());
        rig.answer(key, REVIEW, Puppet.fails(Failure.AGENT_ERROR));

        retry(key);

        assertThat(rig.where(key)).isEqualTo("reviewing/In Review");
        rig.answer(key, REVIEW, Puppet.says(Verdict.PASS));
        rig.desk.merge(rig.pr(key).number());
        rig.settle();
        board.edit(key, card -> card.archived(true));
        rig.settle();
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, DEVELOP, REVIEW, REVIEW);
        assertThat(rig.sluice().history(PROJECT, key))
                .filteredOn(step -> !step.routine())
                .extracting(Transition::story)
                .startsWith(
                        "The card is in Todo, so the ticket is queued.",
                        "Sluice picks the ticket up.",
                        "Sluice calls an agent to work on the change.",
                        "The agent ended with an error, so the ticket needs a person. “it went wrong”",
                        "An operator asked for a retry, so the job that failed runs again.")
                .endsWith(
                        "The change is pushed to pull request 1, and waits for a person to merge it.",
                        "Pull request 1 was merged, so the ticket is done.");
    }

    @Test
    void aMereYesToAHeldCommitPaysForNoRun() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, Puppet.writes(".github/workflows/ci.yml", "on: push\n"));

        assertThatThrownBy(() -> rig.sluice().reply(PROJECT, key, "I approve"))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("To let it through, approve it");
        rig.settle();

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
    }

    private void retry(String key) {
        rig.sluice().retry(PROJECT, key);
        rig.settle();
    }
}
