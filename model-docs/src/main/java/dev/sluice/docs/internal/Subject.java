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
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One of Sluice's machines, as its page shows it. */
record Subject<S extends Enum<S>, F extends TicketFacts<F>>(
        Scenario<S, F> scenario, Function<S, String> node, boolean effectsInGrid) {
    private static final Brief BRIEF = new Brief("T-1", "A ticket", "");
    private static final int MOST_PULSES = 10;
    private static final Set<Trouble> WAYS_IN =
            EnumSet.of(Trouble.MOVES, Trouble.VERDICTS, Trouble.CHECKS, Trouble.PULL_REQUESTS);

    static Subject<Status, PipelineFacts> pipeline() {
        PipelineModel model = new PipelineModel(Policy.defaults());
        return new Subject<>(new Scenario<>("", model, WAYS_IN, 2), model.workflow()::stateName, true);
    }

    static Subject<Step, LifecycleFacts> lifecycle() {
        LifecycleModel model =
                new LifecycleModel(Policy.builder().watchDeploys(true).build());
        return new Subject<>(
                new Scenario<>("", model, WAYS_IN, 2),
                step -> step == Step.ABANDONED ? "Abandoned" : model.workflow().columnName(step.column()),
                false);
    }

    Machine<S, F, Event, Effect> machine() {
        return scenario.machine();
    }

    Diagram overview() {
        return Diagram.overview(machine(), node);
    }

    /** What follows when a fresh read finds the card in each column, and then a slot is offered. */
    String grid() {
        Workflow<S, F> workflow = scenario.model().workflow();
        Map<S, Situation<S, F, World>> typical = Typical.situations(scenario);
        Grid<S, F, Event> grid = Grid.of(machine());
        for (Situation<S, F, World> start : typical.values()) {
            grid = grid.line(start.state().name(), start.state(), start.facts());
        }
        Instant now = scenario.environment().initialWorld().now().plusSeconds(120);
        for (Column column : scenario.environment().columns()) {
            grid = grid.column(column == Column.UNMAPPED ? "Any other" : workflow.columnName(column), facts -> {
                List<Event> events =
                        new ArrayList<>(List.of(new CardSeen(now, facts.card().settledMark(), column, now)));
                events.addAll(Collections.nCopies(MOST_PULSES, new Pulse(now)));
                events.add(new Dispatch(now, BRIEF));
                return events;
            });
        }
        return (effectsInGrid ? grid : grid.withoutEffects()).toMarkdown();
    }
}
