package dev.sluice.docs.internal;

import dev.sluice.docs.Diagram;
import dev.sluice.docs.Grid;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Situation;
import dev.sluice.verify.internal.Model;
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
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One of Sluice's machines, as its page shows it. */
abstract class Subject<S extends Enum<S>, F extends TicketFacts<F>> {
    static final String EDGES = "Each edge names one of its rows, and counts the others.";

    private static final Brief BRIEF = new Brief("T-1", "A ticket", "");
    private static final Set<Trouble> WAYS_IN = EnumSet.of(
            Trouble.MOVES,
            Trouble.VERDICTS,
            Trouble.CHECKS,
            Trouble.PULL_REQUESTS,
            Trouble.REQUESTS,
            Trouble.MOVING_BASE,
            Trouble.MERGE_QUEUE);

    final Workflow<S, F> workflow;

    private final Scenario<S, F> scenario;

    Subject(Model<S, F> model) {
        this.workflow = model.workflow();
        this.scenario = new Scenario<>("", model, WAYS_IN, 1);
    }

    /** With every node and edge. */
    abstract Diagram overview();

    /** Without what would tangle it. */
    abstract Diagram tidyOverview();

    abstract String caption();

    /** What follows the table of rows. */
    abstract String footnote();

    abstract String print(Grid<S, F, Event> grid);

    final Machine<S, F, Event, Effect> machine() {
        return workflow.machine();
    }

    /** What follows when a fresh read finds the card in each column, and then a slot is offered. */
    final String grid() {
        Grid<S, F, Event> grid = Grid.of(machine());
        for (Situation<S, F, World> start : Typical.situations(scenario).values()) {
            grid = grid.line(start.state().name(), start.state(), start.facts());
        }
        for (Column column : scenario.environment().columns()) {
            grid = grid.column(
                    column == Column.UNMAPPED ? "Any other" : workflow.columnName(column),
                    facts -> seenIn(column, facts));
        }
        // Most of these rows are eventless, and saying so of each would bury their names.
        return print(grid).replace(": at once", "");
    }

    private List<Event> seenIn(Column column, F facts) {
        // Late enough that the move isn't taken for the board's own reaction to a pull request.
        Instant now = scenario.environment().initialWorld().now().plus(Duration.ofMinutes(3));
        return List.of(new CardSeen(now, facts.card().settledMark(), column, now), new Dispatch(now, BRIEF));
    }
}
