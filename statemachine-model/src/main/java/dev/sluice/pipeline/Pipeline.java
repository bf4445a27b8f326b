package dev.sluice.pipeline;

import static dev.sluice.pipeline.Status.*;
import static dev.sluice.workflow.Column.*;

import dev.sluice.fsm.Machine;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.kit.WorkflowBuilder;

/** From a card in Todo to a reviewed pull request, which a person merges. Rows are tried in the order of these parts. */
public final class Pipeline {
    private Pipeline() {}

    /** The machine with the default caps and delays. */
    public static Machine<Status, PipelineFacts, Event, Effect> machine() {
        return machine(Policy.defaults());
    }

    public static Machine<Status, PipelineFacts, Event, Effect> machine(Policy policy) {
        return workflow(policy).machine();
    }

    public static Workflow<Status, PipelineFacts> workflow(Policy policy) {
        var w = WorkflowBuilder.of("pipeline", PENDING, PipelineFacts.initial(), policy);
        w.state(PAUSED, Phase.RELEASED, BACKLOG, "a person to move the card to Todo");
        w.state(PENDING, Phase.QUEUED, TODO, "");
        w.state(RUNNING, Phase.WORKING, IN_PROGRESS, "the agent");
        w.state(REVIEWING, Phase.WORKING, IN_REVIEW, "the reviewer");
        w.state(PR_OPEN, Phase.AWAITING, IN_REVIEW, "a person to merge");
        w.state(MERGED, Phase.FINISHED, DONE, "");
        w.state(FAILED, Phase.FAILED, BACKLOG, "a person to reply or to move the card to Todo");
        w.finalState(MERGED);
        WorkRows.failToTheBacklog(w);

        // The card: pause and resume gates, reverse sync, and drift.
        w.cards.doubtReads();
        if (policy.obeyHumanMoves()) {
            CardRows.obeyPeople(w);
        }
        CardRows.pauseAndResume(w);
        CardRows.reverseSync(w);
        w.cards.recordReads();
        w.cards.overwriteDrift();
        CardRows.interrupt(w);

        // The work: dispatch, then rounds of development and review.
        WorkRows.dispatch(w);
        WorkRows.startJobs(w);
        WorkRows.holdCommits(w);
        WorkRows.retryJobs(w);
        WorkRows.reviewEdits(w);
        WorkRows.reviewInRounds(w);

        // The pull request: opened, reworked, and merged by a person.
        PullRequestRows.open(w);
        PullRequestRows.watch(w);
        PullRequestRows.rework(w);
        PullRequestRows.mergeTheBase(w);
        RedCiRows.triage(w);
        PipelineStories.declare(w.stories, policy);
        return new PipelineWorkflow(w);
    }
}
