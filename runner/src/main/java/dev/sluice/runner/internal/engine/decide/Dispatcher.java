package dev.sluice.runner.internal.engine.decide;

import dev.sluice.port.Card;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.internal.Scheduler.Cycle;
import dev.sluice.workflow.internal.Scheduler.Entry;
import dev.sluice.workflow.internal.Scheduler.Plan;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings the scheduler's plan to the machines. A ticket is dispatched or failed only on a read made for that purpose. */
public final class Dispatcher {
    /** The most cards that one read of a board asks for. */
    public static final int READ_AT_ONCE = 200;

    /** What dispatching needs of whoever reads a project's board and forge. */
    public interface Reader {
        /** Whether the project's tickets can't be dispatched now, because their cards can't be read afresh. */
        boolean isUnreachable();

        /** Has these tickets' cards read, and then passed to {@link Dispatcher#dispatch}. */
        void confirm(Set<Ticket> tickets);

        /** When a read of cards that failed is next tried. */
        Instant readsAgainAt();

        void wakeForge();
    }

    /** A workflow whose timer keeps starting itself in the past must not hold up the other tickets. */
    private static final int MOST_TIMERS_AT_ONCE = 100;

    private final EngineState state;
    private final Decider decider;
    private final Map<ProjectState, ? extends Reader> readers;

    /** By a cycle's members, those read since it was found. Each project reads its own cards, so one read may not have all. */
    private Map<List<Ticket>, Set<Ticket>> readInCycles = Map.of();

    private Set<Long> crowdedOut = Set.of();
    private Instant plannedAt = Instant.EPOCH;
    private Instant nextTimer = Instant.MAX;

    public Dispatcher(EngineState state, Decider decider, Map<ProjectState, ? extends Reader> readers) {
        this.state = state;
        this.decider = decider;
        this.readers = readers;
    }

    /** Whether some ticket of the project lacks only a slot. */
    public boolean isCrowded(ProjectState project) {
        return crowdedOut.stream().anyMatch(ticket -> state.ticket(ticket).project == project);
    }

    /** Plans again if anything has changed, or a timer has run out. */
    public void planIfDue() {
        Instant now = state.now();
        if (!now.isBefore(nextTimer) || now.isBefore(plannedAt)) {
            state.changed();
        }
        if (state.hasChanged()) {
            dispatch(Map.of());
        }
    }

    /** Plans, and acts for the tickets whose cards were read just now. */
    public void dispatch(Map<Ticket, Card> fresh) {
        Instant now = state.now();
        plannedAt = now;
        readers.keySet().stream().filter(project -> !isUnreachable(project)).forEach(this::decideWithoutSlots);
        state.planned();
        Plan plan = Planner.plan(state, this::isUnreachable);
        crowdedOut = plan.crowdedOut();
        Set<Ticket> toRead = new LinkedHashSet<>();
        plan.canceledBlockers()
                .forEach((ticket, keys) -> keys.forEach(
                        key -> decider.decide(state.ticket(ticket), new BlockerCanceled(state.now(), key))));
        for (Entry start : plan.starts()) {
            Ticket ticket = state.ticket(start.ticket());
            Card card = fresh.get(ticket);
            if (card == null) {
                toRead.add(ticket);
            } else {
                start(ticket, card);
            }
        }
        Map<List<Ticket>, Set<Ticket>> unconfirmed = new HashMap<>();
        for (Cycle cycle : plan.cycles()) {
            List<Ticket> members = cycle.members().stream()
                    .map(entry -> state.ticket(entry.ticket()))
                    .toList();
            Set<Ticket> read = new HashSet<>(readInCycles.getOrDefault(members, Set.of()));
            members.stream().filter(fresh::containsKey).forEach(read::add);
            if (!breakCycle(members, cycle.untracked(), read, toRead)) {
                unconfirmed.put(members, read);
            }
        }
        readInCycles = unconfirmed;
        readers.forEach((project, reader) -> reader.confirm(toRead.stream()
                .filter(ticket -> ticket.project == project)
                .collect(Collectors.toCollection(LinkedHashSet::new))));
        setTimer();
    }

    /** Decides what needs no slot: timers that have run out, and whose turn it is to merge. */
    private void decideWithoutSlots(ProjectState project) {
        Instant now = state.now();
        for (Ticket ticket : project.tickets()) {
            int fired = 0;
            while (fired < MOST_TIMERS_AT_ONCE && decider.wake(ticket, now)) {
                fired++;
            }
            // Its pull request may have changed while the ticket rested.
            if (fired > 0 && ticket.facts().pullRequest().isPresent()) {
                Objects.requireNonNull(readers.get(project)).wakeForge();
            }
        }
        Planner.merges(state, project)
                .turn()
                .ifPresent(entry -> decider.decide(state.ticket(entry.ticket()), new MergeTurn(now)));
    }

    private boolean isUnreachable(ProjectState project) {
        return Objects.requireNonNull(readers.get(project)).isUnreachable();
    }

    private void start(Ticket ticket, Card card) {
        // An earlier start in this plan may have been the one probe that an unusable agent is allowed.
        if (state.holds.onDispatch(ticket.project).isPresent()
                || !state.holds.agents.mayProbe(ticket.project).test(ticket)) {
            state.changed();
            return;
        }
        Instant now = state.now();
        if (!decider.decide(ticket, new Dispatch(now, CardText.brief(card)))) {
            ticket.skippedUntil = now.plus(RetryLater.LONGEST_DELAY);
            state.changed();
        }
    }

    /** Returns false if more of its members must be read first. */
    private boolean breakCycle(List<Ticket> members, List<String> untracked, Set<Ticket> read, Set<Ticket> toRead) {
        Instant now = state.now();
        List<String> keys = Stream.concat(
                        members.stream()
                                .sorted(Comparator.comparingLong(ticket -> ticket.id))
                                .map(Ticket::key),
                        untracked.stream())
                .toList();
        List<Ticket> takers = members.stream()
                .filter(ticket -> ticket.project.config.enabled())
                .filter(ticket -> !ticket.isSkipped(now) && ticket.position().takes(new CycleFound(now, keys, true)))
                .toList();
        if (read.containsAll(takers) || takers.stream().filter(read::contains).count() >= READ_AT_ONCE) {
            takers.forEach(ticket -> decider.decide(ticket, new CycleFound(now, keys, ticket == takers.get(0))));
            return true;
        }
        Stream.concat(takers.stream(), members.stream())
                .filter(ticket -> !read.contains(ticket))
                .forEach(toRead::add);
        return false;
    }

    private void setTimer() {
        nextTimer = state.holds.tomorrow();
        state.outages.all().forEach(outage -> wakeBy(outage.until()));
        state.holds.agents.nextProbes().forEach(this::wakeBy);
        readers.forEach((project, reader) -> {
            wakeBy(reader.readsAgainAt());
            for (Ticket ticket : project.tickets()) {
                wakeBy(ticket.skippedUntil);
                ticket.position().nextDeadline().ifPresent(this::wakeBy);
            }
        });
    }

    private void wakeBy(Instant time) {
        if (time.isAfter(plannedAt) && time.isBefore(nextTimer)) {
            nextTimer = time;
        }
    }
}
