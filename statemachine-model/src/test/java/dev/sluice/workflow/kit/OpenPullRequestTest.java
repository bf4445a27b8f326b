package dev.sluice.workflow.kit;

import static dev.sluice.workflow.kit.Errand.State.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Decision;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Event.CardEdited;
import dev.sluice.workflow.Event.JobDue;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A workflow of the kit while its pull request waits for a person. */
class OpenPullRequestTest {
    private static final Instant NOW = Instant.EPOCH;
    private static final PlainFacts WAITING = PlainFacts.builder()
            .card(CardSync.builder().column(Column.IN_REVIEW).build())
            .brief(new Brief("T-1", "Add a basket", ""))
            .head("c1")
            .pullRequest(PullRequest.builder()
                    .mergeability(PullRequest.Mergeability.MERGEABLE)
                    .number(1)
                    .state(PullRequest.State.OPEN)
                    .branch("agent/t-1")
                    .head("c1")
                    .createdAt(NOW)
                    .build())
            .build();

    @Test
    void anEditThatAsksForOtherWorkIsPutToAPerson() {
        var machine = Errand.of(Policy.defaults(), w -> {}).machine();

        var edited = machine.step(OPEN, WAITING, new CardEdited(NOW, new Brief("T-1", "Remove the basket", "")));

        assertThat(edited.state()).isEqualTo(STUCK);
        assertThat(edited.effects()).hasAtLeastOneElementOfType(Ask.class);
    }

    @Test
    void aJobThatNeedsNoSlotStillWaitsForTheDaysBudget() {
        Task notes = Task.like(Stage.PLAN, "notes", "Draft the release notes.");
        var machine = Errand.of(Policy.defaults(), w -> {
                    w.jobs.start(w.next("notes", OPEN), notes, (facts, order) -> order);
                    w.jobs.ended("noted", OPEN).to(MERGED);
                    w.jobs.aborted("no notes", Set.of(OPEN)).fails("No notes.");
                })
                .machine();
        PlainFacts started = machine.settle(OPEN, WAITING, NOW).facts();

        assertThat(machine.step(OPEN, started, new JobDue(NOW, started.job(), true)))
                .isInstanceOf(Decision.Taken.class);
        assertThat(machine.step(OPEN, started, new JobDue(NOW, started.job(), false)))
                .isInstanceOf(Decision.Refused.class);
    }
}
