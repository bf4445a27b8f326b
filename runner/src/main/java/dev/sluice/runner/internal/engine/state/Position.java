package dev.sluice.runner.internal.engine.state;

import dev.sluice.fsm.Decision;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A ticket's state and facts, with the workflow that gives them meaning. It hides their types from the engine. */
public record Position<S extends Enum<S>, F extends TicketFacts<F>>(Workflow<S, F> workflow, S state, F facts) {

    /** One row that a decision took, and the numbers of those of its effects that are requests. */
    public record Advance(String row, Position<?, ?> next, List<Effect> effects, Map<Effect, Long> askings) {}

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

    /** The rows that an event would take, eventless ones included. Nothing changes until the {@code Decider} adopts them. */
    public List<Advance> step(Event event) {
        return advances(workflow.machine().step(state, facts, event));
    }

    /** Whether a row would take the event. One that throws counts, so that the {@code Decider} meets the fault and reports it. */
    public boolean takes(Event event) {
        try {
            return workflow.machine().step(state, facts, event) instanceof Decision.Taken;
        } catch (RuntimeException fault) {
            return true;
        }
    }

    /** The rows that a timer would take, if one is due. */
    public List<Advance> wake(Instant now) {
        return workflow.dueTimer(facts, now)
                .map(timer -> advances(workflow.machine().fire(state, facts, timer, now)))
                .orElse(List.of());
    }

    /** The eventless rows that are open, as they may be after an upgrade, a change of policy or a clock that was put back. */
    public List<Advance> settle(Instant now) {
        return advances(workflow.machine().settle(state, facts, now));
    }

    public List<Decision.Blocked> refusals(Event event) {
        return workflow.machine().step(state, facts, event) instanceof Decision.Refused<S, F, Effect> refused
                ? refused.candidates()
                : List.of();
    }

    /** Whether the machine would act on the end of this job. */
    public boolean awaitsJob(int number, Instant now) {
        return takes(new JobAborted(now, number, ""));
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

    public Optional<Instant> nextDeadline() {
        return workflow.machine().wakeAt(facts);
    }

    public boolean hasWithdrawn(OutboxEntry entry) {
        return workflow.hasWithdrawn(state, facts, entry.effect(), entry.asking());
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

    public boolean needsPerson() {
        return workflow.needsPerson(state, facts);
    }

    /** Whether the workflow merges pull requests, rather than handing each to a person. */
    public boolean mergesItself() {
        return workflow.machine().rows().stream().anyMatch(row -> row.eventType() == Event.MergeTurn.class);
    }

    public Optional<String> dropped() {
        return workflow.dropped(state, facts);
    }

    public Optional<Setback> stoppedBy(Instant now) {
        return workflow.stoppedBy(state, facts, now);
    }

    public Optional<String> waitingFor(Instant now) {
        return workflow.waitingFor(state, facts, now);
    }

    private List<Advance> advances(Decision<S, F, Effect> decision) {
        return decision instanceof Decision.Taken<S, F, Effect> taken
                ? taken.hops().stream()
                        .map(hop -> new Advance(
                                hop.row(),
                                new Position<>(workflow, hop.to(), hop.facts()),
                                hop.effects(),
                                hop.asked().stream()
                                        .collect(Collectors.toMap(Decision.Asked::effect, Decision.Asked::number))))
                        .toList()
                : List.of();
    }
}
