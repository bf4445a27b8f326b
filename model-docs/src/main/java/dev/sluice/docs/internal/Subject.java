package dev.sluice.docs.internal;

import dev.sluice.docs.Diagram;
import dev.sluice.docs.Grid;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Situation;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.verify.internal.LifecycleModel;
import dev.sluice.verify.internal.Model;
import dev.sluice.verify.internal.PipelineModel;
import dev.sluice.verify.internal.Scenario;
import dev.sluice.verify.internal.Trouble;
import dev.sluice.verify.internal.Typical;
import dev.sluice.verify.internal.World;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.TicketFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * One of Sluice's own machines, as it is drawn.
 *
 * @param overview with every node and edge
 * @param tidyOverview without what would tangle it. The captions under {@code docs/machines} say what that is
 */
record Subject<S extends Enum<S>, F extends TicketFacts<F>>(
        Model<S, F> model, Diagram overview, Diagram tidyOverview, boolean gridShowsEffects) {
    private static final Brief BRIEF = new Brief("T-1", "A ticket", "");
    private static final Set<Trouble> WAYS_IN = EnumSet.of(
            Trouble.MOVES,
            Trouble.VERDICTS,
            Trouble.CHECKS,
            Trouble.PULL_REQUESTS,
            Trouble.REQUESTS,
            Trouble.MOVING_BASE,
            Trouble.MERGE_QUEUE);

    private static final List<String> PIPELINE_HEADLINES = List.of(
            "pick up",
            "pick up at review",
            "developed",
            "review failed",
            "ready to merge",
            "merged",
            "job failed",
            "retry later",
            "pause gate",
            "resume in full",
            "changes requested",
            "PR closed");
    private static final Set<String> PIPELINE_RARE = Set.of(
            "card gone",
            "card gone at work",
            "stop",
            "PR closed during rework",
            "nothing to rework",
            "cycle",
            "cycle, already reported",
            "edited by a stranger");

    private static final String ABANDONED = "Abandoned";
    private static final List<String> LIFECYCLE_HEADLINES = List.of(
            "flip",
            "prevalidation needs a person",
            "brainstorm bail",
            "red CI too often",
            "job failed",
            "deploy failed",
            "reply",
            "retry the gates",
            "merged, to be watched",
            "merged");
    private static final Set<String> LIFECYCLE_RARE =
            Set.of("no owner", "move rejected", "never closed", "close rejected");

    static Subject<Status, PipelineFacts> pipeline() {
        var model = new PipelineModel(Policy.defaults());
        Diagram overview = overview(model, model.workflow()::stateName).headlining(PIPELINE_HEADLINES);
        return new Subject<>(model, overview, overview.withoutRows(PIPELINE_RARE::contains), true);
    }

    static Subject<Step, LifecycleFacts> lifecycle() {
        var model = new LifecycleModel(Policy.builder().watchDeploys(true).build());
        Function<Step, String> byColumn =
                step -> step == Step.ABANDONED ? ABANDONED : model.workflow().columnName(step.column());
        Diagram overview = overview(model, byColumn).headlining(LIFECYCLE_HEADLINES);
        Diagram tidy = overview.withoutNode(ABANDONED)
                .withoutRows(row -> row.startsWith("dragged") || LIFECYCLE_RARE.contains(row));
        return new Subject<>(model, overview, tidy, false);
    }

    Machine<S, F, Event, Effect> machine() {
        return model.workflow().machine();
    }

    /** What follows when a fresh read finds the card in each column, and then a slot is offered. */
    String grid() {
        Scenario<S, F> scenario = new Scenario<>("", model, WAYS_IN, 1);
        // Late enough that the move isn't taken for the board's own reaction to a pull request.
        Instant now = scenario.environment().initialWorld().now().plus(Duration.ofMinutes(3));
        Grid<S, F, Event> grid =
                gridShowsEffects ? Grid.of(machine()) : Grid.of(machine()).withoutEffects();
        for (Situation<S, F, World> start : Typical.situations(scenario).values()) {
            grid = grid.line(start.state().name(), start.state(), start.facts());
        }
        for (Column column : model.columns()) {
            grid = grid.column(
                    column == Column.UNMAPPED ? "Any other" : model.workflow().columnName(column),
                    facts -> List.of(
                            new CardSeen(now, facts.card().settledMark(), column, now), new Dispatch(now, BRIEF)));
        }
        // Most of these rows are eventless, and saying so of each would bury their names.
        return grid.toMarkdown().replace(": at once", "");
    }

    private static <S extends Enum<S>> Diagram overview(Model<S, ?> model, Function<S, String> naming) {
        return Diagram.overview(model.workflow().machine(), naming)
                .withoutTriggers()
                .withoutRows("rested"::equals);
    }
}
