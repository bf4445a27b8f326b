package dev.sluice.verify.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Situation;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One situation, and the actions collected for it so far. */
final class ActionList<S extends Enum<S>, F extends TicketFacts<F>> {
    /** A ticket counts each repeat of a write that timed out, so a person who kept causing one would make states for ever. */
    private static final int MOST_REPEATED_WRITES = 3;

    final F facts;
    final World world;
    final Instant now;
    final Workflow<S, F> workflow;

    private final S state;
    private final Machine<S, F, Event, Effect> machine;
    private final Model<S, F> model;
    private final Set<Trouble> troubles;
    private final List<Action<Event, World>> calm = new ArrayList<>();
    private final List<Action<Event, World>> troubled = new ArrayList<>();

    /**
     * What came just before a read or a write. Nothing depends on a change to the board or the forge until one of those
     * meets it, so the two make one action, and the search is spared every situation in between.
     */
    record Prelude(@Nullable String actor, String label, World world) {
        Prelude with(Consumer<World> change) {
            return new Prelude(actor, label, world.with(change));
        }
    }

    ActionList(
            Machine<S, F, Event, Effect> machine,
            Model<S, F> model,
            Set<Trouble> troubles,
            Situation<S, F, World> situation) {
        this.machine = machine;
        this.model = model;
        this.workflow = model.workflow();
        this.troubles = troubles;
        this.state = situation.state();
        this.facts = situation.facts();
        this.world = situation.world();
        this.now = world.now;
    }

    /** Whether this trouble can strike now. */
    boolean allows(Trouble trouble) {
        return mayUpset() && includes(trouble);
    }

    private boolean mayUpset() {
        return world.upsetsLeft != 0 && facts.card().repeatedWrites().size() < MOST_REPEATED_WRITES;
    }

    boolean includes(Trouble trouble) {
        return troubles.contains(trouble);
    }

    boolean takes(Event event) {
        return machine.step(state, facts, event) instanceof Decision.Taken;
    }

    Phase phase() {
        return workflow.phase(state, facts);
    }

    boolean isInLineToMerge() {
        return workflow.standing(state, facts).role().isInLine();
    }

    List<Instant> deadlines() {
        return model.deadlines(state, facts);
    }

    boolean wants(Effect effect) {
        return world.isWanted(effect, workflow, state, facts);
    }

    Optional<Effect> polledRead() {
        return workflow.polledRead(state, facts);
    }

    Prelude nothing() {
        return new Prelude(null, "", world);
    }

    Prelude prelude(String actor, String label, Consumer<World> change) {
        return new Prelude(actor, label, world.with(change));
    }

    /** Sends an event that changes nothing outside the machine. */
    void send(String actor, String label, Event event) {
        send(actor, label, event, world);
    }

    void send(String actor, String label, Event event, World after) {
        if (Actors.isCalm(actor)) {
            add(Action.sending(actor, label, event, after));
        } else if (mayUpset()) {
            add(Action.sending(actor, label, event, counted(after)));
        }
    }

    void send(Prelude prelude, String actor, String label, Event event, World after) {
        if (prelude.actor() == null) {
            send(actor, label, event, after);
        } else {
            send(prelude.actor(), prelude.label() + "; " + label, event, after);
        }
    }

    /** Sends what a sound machine refuses. It isn't counted, so that refusing it leads nowhere new. */
    void mislead(String actor, String label, Event event) {
        add(Action.sending(actor, label, event, world));
    }

    void unseen(String actor, String label, Consumer<World> change) {
        add(Action.unseen(actor, label, world.with(change)));
    }

    /** A fault that the machine isn't told of. */
    void upset(String actor, String label, Consumer<World> change) {
        add(Action.unseen(actor, label, counted(world.with(change))));
    }

    private static World counted(World world) {
        return world.upsetsLeft == World.UNCOUNTED ? world : world.with(next -> next.upsetsLeft--);
    }

    List<Action<Event, World>> actions() {
        calm.addAll(troubled);
        return calm;
    }

    private void add(Action<Event, World> action) {
        (Actors.isCalm(action.actor()) ? calm : troubled).add(action);
    }
}
