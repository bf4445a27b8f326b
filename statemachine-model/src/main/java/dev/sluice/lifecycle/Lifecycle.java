package dev.sluice.lifecycle;

import static dev.sluice.lifecycle.Step.*;

import dev.sluice.fsm.Machine;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Set;

/**
 * From a card in Ready to a verified Done. Most rows on an outside event only record it, and eventless rows then act on
 * the facts. Rows are tried in the order of these parts.
 */
public final class Lifecycle {
    private Lifecycle() {}

    /** The machine with the default caps and delays. */
    public static Machine<Step, LifecycleFacts, Event, Effect> machine() {
        return machine(Policy.defaults());
    }

    public static Machine<Step, LifecycleFacts, Event, Effect> machine(Policy policy) {
        return workflow(policy).machine();
    }

    public static Workflow<Step, LifecycleFacts> workflow(Policy policy) {
        var w = WorkflowBuilder.of("lifecycle", READY, LifecycleFacts.initial(), policy);
        for (Step step : Step.values()) {
            w.state(step, step.phase, step.column(), step.waitingFor);
        }
        w.column(Column.IN_PROGRESS, "In progress");
        w.keepsSlotIn(Set.of(PREFLIGHT, OPENING_PR, CHECKING, PUSHING));
        OperatorRows.escalate(w);

        // What people have done comes before anything that Sluice would do next.
        FinishRows.noticeMerges(w);
        MergeQueueRows.leave(w);
        CardRows.read(w);
        CardRows.honourDrags(w);
        CardRows.escalateStrays(w);
        OperatorRows.obey(w);
        PullRequestRows.watch(w);
        TextRows.reviewEdits(w);
        HoldRows.holdCommits(w);

        // Ready
        DispatchRows.select(w);
        DispatchRows.prevalidate(w);
        DispatchRows.spawn(w);

        // Planning and In progress
        w.jobs.retry(Steps.AT_WORK);
        WorkRows.plan(w);
        WorkRows.develop(w);
        PullRequestRows.push(w);

        // AI reviewing
        CheckRows.mergeTheBase(w);
        RedCiRows.triage(w);
        CheckRows.awaitCi(w);
        ReviewRows.review(w);
        ReviewRows.conclude(w);
        ReviewRows.learn(w);
        MergeQueueRows.follow(w);
        MergeRows.hold(w);
        MergeRows.bringUpToDate(w);
        MergeRows.gate(w);
        MergeRows.merge(w);

        // Building & Deploying, and Done
        FinishRows.watchTheDeploy(w);
        FinishRows.close(w);
        LifecycleStories.declare(w.stories);
        return new LifecycleWorkflow(w);
    }
}
