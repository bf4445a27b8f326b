package dev.sluice.verify.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Situation;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.TicketFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The engine, the services and the people around one ticket, with the troubles that a scenario allows. */
final class TicketEnvironment<S extends Enum<S>, F extends TicketFacts<F>>
        implements Environment<S, F, Event, Effect, World> {
    private final Machine<S, F, Event, Effect> machine;
    private final Model<S, F> model;
    private final Set<Trouble> troubles;
    private final List<Column> columns;
    private final int upsets;
    private final Handover<S, F> handover;
    private final Keys<S, F> keys;

    TicketEnvironment(Scenario<S, F> scenario, Machine<S, F, Event, Effect> machine) {
        this.upsets = scenario.upsets();
        this.machine = machine;
        this.model = scenario.model();
        this.troubles = EnumSet.noneOf(Trouble.class);
        this.troubles.addAll(scenario.troubles());
        this.columns = model.columns();
        this.handover = new Handover<>(model, troubles);
        this.keys = new Keys<>(model, troubles.contains(Trouble.HASTE));
    }

    @Override
    public World initialWorld() {
        return new World(upsets, model.policy().lenses().size());
    }

    @Override
    public List<Action<Event, World>> actions(Situation<S, F, World> situation) {
        ActionList<S, F> moment = new ActionList<>(machine, model, troubles, situation);
        EngineActions engine = new EngineActions(moment);
        if (!moment.world.ingested) {
            engine.ingest(columns);
        } else if (moment.world.stopped != null) {
            StoppedJobs.end(moment, moment.world.stopped);
        } else {
            engine.schedule();
            JobActions.add(moment);
            ForgeActions.add(moment);
            BoardActions.add(moment, columns);
            engine.passTime();
            engine.operate();
            engine.edit();
        }
        return moment.actions();
    }

    @Override
    public World react(World world, Decision.Taken<S, F, Effect> taken) {
        return handover.react(world, taken);
    }

    @Override
    public Object key(Situation<S, F, World> situation) {
        return keys.of(situation);
    }

    @Override
    public Instant now(World world) {
        return world.now;
    }

    @Override
    public Object timeKey(Duration left) {
        return Timers.until(Instant.EPOCH, Instant.EPOCH.plus(left));
    }

    @Override
    public String describe(Effect effect) {
        return effect.summary();
    }
}
