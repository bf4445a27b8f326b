package dev.sluice.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.kit.QueuePart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user's workflow gets without asking: a retry of the job that failed, and a journal in plain words. */
class OwnRetryTest {
    enum State {
        QUEUED,
        DRAFTING,
        POLISHING,
        SHIPPED,
        STUCK,
        PARKED
    }

    private static WorkflowBuilder<State, ?> states(Policy policy) {
        var w = WorkflowBuilder.of("essays", State.QUEUED, policy);
        w.state(State.QUEUED, Phase.QUEUED, Column.TODO, "");
        w.state(State.DRAFTING, Phase.WORKING, Column.IN_PROGRESS, "the writer");
        w.state(State.POLISHING, Phase.WORKING, Column.IN_PROGRESS, "the editor");
        w.state(State.SHIPPED, Phase.FINISHED, Column.DONE, "");
        w.state(State.STUCK, Phase.FAILED, Column.NEEDS_HUMAN, "a person's reply");
        w.state(State.PARKED, Phase.RELEASED, Column.UNMAPPED, "a person");
        w.column(Column.TODO, "Ideas");
        w.people.ask(State.STUCK);
        w.cards.follow(State.PARKED);
        w.queue.pickUp(State.DRAFTING);
        return w;
    }

    /** The second job is started by a row of the workflow's own, so the kit doesn't know how to repeat it. */
    private static Workflow<State, ?> polishedByHand(Policy policy) {
        var w = states(policy);
        w.tasks.run(Map.of(State.DRAFTING, Task.like(Stage.DEVELOP, "draft", "Draft it.")));
        w.pushes.afterApproval(State.POLISHING);
        w.tasks.on(Verdict.DONE, "drafted", State.DRAFTING).to(State.POLISHING);
        polish(w);
        return w.build();
    }

    private static <F extends TicketFacts<F>> void polish(WorkflowBuilder<State, F> w) {
        w.jobs.start(
                w.next("polish", State.POLISHING).when(QueuePart.HOLDS_SLOT),
                Task.like(Stage.DEVELOP, "polish", "Polish it."),
                (facts, order) -> order);
        w.jobs.retry(Set.of(State.POLISHING));
        w.jobs.ended("polished", State.POLISHING).to(State.SHIPPED);
    }

    private static Workflow<State, ?> essays(Policy policy) {
        var w = states(policy);
        w.tasks.run(Map.of(
                State.DRAFTING, Task.like(Stage.DEVELOP, "draft", "Draft it."),
                State.POLISHING, Task.like(Stage.DEVELOP, "polish", "Polish it.")));
        w.pushes.afterApproval(State.POLISHING);
        w.tasks.on(Verdict.DONE, "drafted", State.DRAFTING).to(State.POLISHING);
        w.tasks.on(Verdict.DONE, "polished", State.POLISHING).to(State.SHIPPED);
        w.stories.tell("The essay is ready to print.", "polished");
        return w.build();
    }

    @Test
    void aRetryNeverPaysAgainForAnEarlierTaskThatSucceeded(@TempDir Path folder) {
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(OwnRetryTest::polishedByHand))) {
            String key = rig.add("On baskets", "Ideas");
            rig.answer(key, Stage.DEVELOP, Puppet.writes("essay.md", "Baskets"));
            rig.answer(key, Stage.DEVELOP, Puppet.fails(Failure.AGENT_ERROR));

            assertThat(rig.alerts).singleElement().asString().doesNotContain("sluice retry");
            assertThatThrownBy(() -> rig.sluice().retry(Rig.PROJECT, key)).isInstanceOf(SluiceException.class);
        }
    }

    @Test
    void theSecondOfTwoLikeTasksIsRetriedAlone(@TempDir Path folder) {
        try (Rig rig = new Rig(folder, new LocalDesk(), project -> project.workflow(OwnRetryTest::essays))) {
            String key = rig.add("On baskets", "Ideas");
            rig.answer(key, Stage.DEVELOP, Puppet.writes("essay.md", "Baskets"));
            rig.answer(key, Stage.DEVELOP, Puppet.fails(Failure.AGENT_ERROR));

            rig.sluice().retry(Rig.PROJECT, key);
            rig.settle();

            assertThat(rig.where(key)).isEqualTo("polishing/In Progress");
            rig.answer(key, Stage.DEVELOP, Puppet.develops());
            assertThat(rig.sluice().history(Rig.PROJECT, key))
                    .filteredOn(step -> !step.routine())
                    .extracting(Transition::story)
                    .containsExactly(
                            "The card is in Ideas.",
                            "Sluice picks the ticket up.",
                            "Sluice calls an agent for the task “draft”.",
                            "The agent finished its work, so the ticket now waits for the editor. “Wrote essay.md”",
                            "Sluice calls an agent for the task “polish”.",
                            "The agent ended with an error, so the ticket needs a person. “it went wrong”",
                            "An operator asked for a retry, so the job that failed runs again.",
                            "Sluice takes the ticket up again.",
                            "Sluice calls an agent for the task “polish”.",
                            "The essay is ready to print.");
        }
    }
}
