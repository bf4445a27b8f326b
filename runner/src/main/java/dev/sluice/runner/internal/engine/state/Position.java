package dev.sluice.runner.internal.engine.state;

import dev.sluice.fsm.Decision;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A ticket's state and facts, with the workflow that gives them meaning. It hides their types from the engine. */
public record Position<S extends Enum<S>, F extends TicketFacts<F>>(Workflow<S, F> workflow, S state, F facts) {
    /** No sound machine takes this many pulses in a row. */
    public static final int MOST_PULSES = 100;

    public record Advance(String row, Position<?, ?> next, List<Effect> effects) {}

    public static <S extends Enum<S>, F extends TicketFacts<F>> Position<S, F> initial(Workflow<S, F> workflow) {
        return new Position<>(workflow, workflow.machine().initial(), workflow.initialFacts());
    }

    public static <S extends Enum<S>, F extends TicketFacts<F>> Position<S, F> stored(
            Workflow<S, F> workflow, TicketRow row) {
        if (!row.workflow().equals(workflow.machine().name())) {
            throw new UsageException("project " + row.project() + " has tickets of the " + row.workflow()
                    + " workflow, so it can't become a " + workflow.machine().name()
                    + ". Change it back, or give the project a new name to start afresh.");
        }
        String state = workflow.machine().states().stream()
                .map(Enum::name)
                .filter(row.state()::equalsIgnoreCase)
                .findFirst()
                .orElse(row.state());
        F facts = Json.read(row.facts(), workflow.factsType());
        try {
            return new Position<>(
                    workflow, workflow.machine().snapshot(state, facts).state(), facts);
        } catch (IllegalArgumentException e) {
            throw new UsageException(
                    "project " + row.project() + " has " + row.card().key() + " in the state " + row.state()
                            + ", which no longer fits the " + row.workflow() + " workflow: " + e.getMessage()
                            + ". Nothing was changed. Put back what was removed until no ticket needs it, or give the project a new name to start afresh.",
                    e);
        }
    }

    /** What the machine would make of an event. Nothing changes until the {@code Decider} adopts it. */
    public Optional<Advance> step(Event event) {
        return workflow.machine().step(state, facts, event) instanceof Decision.Taken<S, F, Effect> taken
                ? Optional.of(
                        new Advance(taken.row(), new Position<>(workflow, taken.to(), taken.facts()), taken.effects()))
                : Optional.empty();
    }

    /** The event's step and those of the pulses that would follow it. */
    public List<Advance> steps(Event event) {
        List<Advance> steps = new ArrayList<>();
        for (Optional<Advance> next = step(event);
                next.isPresent() && steps.size() < MOST_PULSES;
                next = next.get().next().step(new Pulse(event.at()))) {
            steps.add(next.get());
        }
        return steps;
    }

    public List<Decision.Blocked> refusals(Event event) {
        return workflow.machine().step(state, facts, event) instanceof Decision.Refused<S, F, Effect> refused
                ? refused.candidates()
                : List.of();
    }

    /** Whether the machine would act on the end of this job. */
    public boolean awaitsJob(int number, Instant now) {
        return step(new JobAborted(now, number, "")).isPresent();
    }

    public String storedState() {
        return state.name().toLowerCase(Locale.ROOT);
    }

    public String shownState() {
        return workflow.stateName(state);
    }

    public Phase phase() {
        return workflow.phase(state, facts);
    }

    public Standing standing() {
        return workflow.standing(state, facts);
    }

    public Optional<Instant> wakeAt() {
        return workflow.wakeAt(state, facts);
    }

    public boolean wants(Effect effect) {
        return workflow.wants(facts, effect);
    }

    public Optional<Effect> polledRead() {
        return workflow.polledRead(state, facts);
    }

    public Optional<String> objectionToMerge(String head) {
        return workflow.objectionToMerge(state, facts, head);
    }

    public boolean waitsForPerson() {
        return workflow.waitsForPerson(state, facts);
    }

    public Optional<String> waitingFor(Instant now) {
        return workflow.waitingFor(state, facts, now);
    }
}
