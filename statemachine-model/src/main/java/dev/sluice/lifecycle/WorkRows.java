package dev.sluice.lifecycle;

import static dev.sluice.lifecycle.LifecycleGuards.*;
import static dev.sluice.lifecycle.Step.*;
import static dev.sluice.workflow.kit.JobResults.*;
import static dev.sluice.workflow.kit.PullRequestPart.REWORKS_LEFT;
import static dev.sluice.workflow.kit.PullRequestPart.UNASKED;
import static dev.sluice.workflow.kit.QueuePart.HOLDS_SLOT;

import dev.sluice.fsm.Guard;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Set;

/** Planning and developing. */
final class WorkRows {
    private static final Guard<LifecycleFacts, JobEnded> FRUITLESS = Guard.of(
            "nothing new to push",
            (facts, ended) -> MARKERS_LEFT.test(facts, ended)
                    || NO_CHANGES.test(facts, ended)
                    || (facts.adopted()
                            && SAW_HEAD.test(facts, ended)
                            && PushPart.isHead(facts, facts.pr().head())));

    private WorkRows() {}

    // spotless:off
    static void plan(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.jobs.start(w.next("plan again", PLANNING).when(HOLDS_SLOT), Task.of(Stage.PLAN), LifecycleEffects::plan);
        w.jobs.ended("plan written", SPAWNING, PLANNING).when(verdict(Verdict.PLANNED))
            .moveTo(DEVELOPING).update((facts, ended) -> facts.toBuilder().plan(answer(ended).text()).lane(answer(ended).lane()).build());
        w.jobs.ended("brainstorm bail", SPAWNING, PLANNING)
            .fails(agentSays("The planner needs a person"));
    }

    static void develop(WorkflowBuilder<Step, LifecycleFacts> w) {
        w.jobs.start(w.next("develop", DEVELOPING).when(HOLDS_SLOT), Task.of(Stage.DEVELOP), LifecycleEffects::develop);
        w.jobs.start(w.next("rework", REWORKING).when(HOLDS_SLOT), Task.of(Stage.DEVELOP), LifecycleEffects::develop);
        w.jobs.failIfBlocked(Set.of(DEVELOPING, REWORKING));
        w.jobs.ended("conflict markers left", REWORKING).when(UNASKED, MARKERS_LEFT, REWORKS_LEFT, NEW_TO_AGENT)
            .stay().update(ReviewUpdates::markersLeft);
        w.jobs.ended("rework came to nothing", REWORKING).when(UNASKED, FRUITLESS)
            .fails(Setbacks::fruitlessRework).update(ReviewUpdates::giveUpRework);
        w.jobs.ended("no changes in the last round", DEVELOPING, REWORKING).when(FRUITLESS, w.jobs.lastRound())
            .fails(Setbacks::fruitlessRounds);
        w.jobs.ended("no changes", DEVELOPING, REWORKING).when(FRUITLESS)
            .stay().update(ReviewUpdates::wasteRound);
        w.jobs.ended("developed", DEVELOPING)
            .to(OPENING_PR).update(RunUpdates::developed);
        w.jobs.ended("reworked", REWORKING)
            .to(PUSHING).update(ReviewUpdates::reworked);
    }
    // spotless:on
}
