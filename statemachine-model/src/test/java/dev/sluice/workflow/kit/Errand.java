package dev.sluice.workflow.kit;

import static dev.sluice.workflow.kit.Errand.State.*;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.Workflow;
import java.util.Map;
import java.util.function.Consumer;

/** The smallest workflow that proposes a change, in steps, so that a test can put a mistake between any two. */
final class Errand {
    enum State {
        QUEUED,
        WRITING,
        OPENING,
        OPEN,
        MERGED,
        STUCK,
        PARKED
    }

    static final Task WRITE = Task.like(Stage.DEVELOP, "write", "Do what the ticket asks.");

    private Errand() {}

    static WorkflowBuilder<State, PlainFacts> states(Policy policy) {
        var w = WorkflowBuilder.of("errand", QUEUED, policy);
        w.state(QUEUED, Phase.QUEUED, Column.TODO, "");
        w.state(WRITING, Phase.WORKING, Column.IN_PROGRESS, "the writer");
        w.state(OPENING, Phase.AWAITING, Column.IN_REVIEW, "the pull request to open");
        w.state(OPEN, Phase.AWAITING, Column.IN_REVIEW, "a person to merge");
        w.state(MERGED, Phase.FINISHED, Column.DONE, "");
        w.state(STUCK, Phase.FAILED, Column.NEEDS_HUMAN, "a person's reply");
        w.state(PARKED, Phase.RELEASED, Column.UNMAPPED, "a person");
        return w;
    }

    static WorkflowBuilder<State, PlainFacts> parts(Policy policy) {
        var w = states(policy);
        w.people.ask(STUCK);
        w.cards.follow(PARKED);
        w.queue.pickUp(WRITING);
        w.tasks.run(Map.of(WRITING, WRITE));
        w.pushes.afterApproval(OPENING);
        return w;
    }

    /** The given rows come before the workflow's own. */
    static Workflow<State, PlainFacts> of(Policy policy, Consumer<WorkflowBuilder<State, PlainFacts>> rows) {
        var w = parts(policy);
        rows.accept(w);
        w.tasks.on(Verdict.DONE, "written", WRITING).to(OPENING);
        w.pullRequests.propose(OPENING, OPEN, MERGED);
        w.base.keepUpToDate(OPEN);
        return w.build();
    }
}
