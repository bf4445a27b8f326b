package dev.sluice.runner.internal.engine;

import dev.sluice.port.Card;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.internal.Scheduler.Entry;
import dev.sluice.workflow.internal.Scheduler.Plan;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Brings the scheduler's plan to the machines. A ticket is dispatched or failed only on a read made for that purpose. */
final class Dispatcher {
    private final World world;
    private final Decider decider;
    private final Map<Site, Watch> watches;
    private Set<Long> crowdedOut = Set.of();
    private Instant plannedAt = Instant.EPOCH;
    private Instant nextTimer = Instant.MAX;

    Dispatcher(World world, Decider decider, Map<Site, Watch> watches) {
        this.world = world;
        this.decider = decider;
        this.watches = watches;
    }

    /** Whether some ticket of the project lacks only a slot. */
    boolean isCrowded(Site site) {
        return crowdedOut.stream().anyMatch(ticket -> world.ticket(ticket).site == site);
    }

    /** Plans again if anything has changed, or a timer has run out. */
    void keepUp() {
        Instant now = world.now();
        if (!now.isBefore(nextTimer) || now.isBefore(plannedAt)) {
            wakeSleepers(now);
            world.changed();
        }
        if (world.hasChanged()) {
            dispatch(Map.of());
        }
    }

    /** Plans, and acts for the tickets whose cards were read just now. */
    void dispatch(Map<Ticket, Card> fresh) {
        Instant now = world.now();
        wakeSleepers(now);
        plannedAt = now;
        watches.keySet().stream().filter(site -> !isUnreachable(site)).forEach(this::moveAlong);
        world.planned();
        Plan plan = Planner.plan(world, this::isUnreachable);
        crowdedOut = plan.crowdedOut();
        Set<Ticket> toRead = new LinkedHashSet<>();
        plan.canceledBlockers()
                .forEach((ticket, keys) -> keys.forEach(
                        key -> decider.decide(world.ticket(ticket), new BlockerCanceled(world.now(), key))));
        for (Entry start : plan.starts()) {
            Ticket ticket = world.ticket(start.ticket());
            Card card = fresh.get(ticket);
            if (card == null) {
                toRead.add(ticket);
            } else {
                start(ticket, card);
            }
        }
        plan.cycles()
                .forEach(cycle -> breakCycle(
                        cycle.stream()
                                .map(entry -> world.ticket(entry.ticket()))
                                .toList(),
                        fresh,
                        toRead));
        watches.forEach((site, watch) -> watch.board()
                .confirm(toRead.stream()
                        .filter(ticket -> ticket.site == site)
                        .collect(Collectors.toCollection(LinkedHashSet::new))));
        setTimer();
    }

    /** What needs no slot comes first: timers that have run out, and the next merge. */
    private void moveAlong(Site site) {
        Instant now = world.now();
        for (Ticket ticket : site.tickets()) {
            // Only its machine can tell whether a timer has run out, since the clock may have been put back.
            if (ticket.position().wakeAt().isPresent()) {
                decider.decide(ticket, new Pulse(now));
            }
        }
        Planner.merges(world, site)
                .turn()
                .ifPresent(entry -> decider.decide(world.ticket(entry.ticket()), new MergeTurn(now)));
    }

    /** A sweep sees merges before it dispatches, since they free dependents and their place in the order. */
    private boolean isUnreachable(Site site) {
        Watch watch = Objects.requireNonNull(watches.get(site));
        return watch.board().isUnreachable()
                || !watch.board().hasTriedPoll()
                || !watch.forge().hasTriedPoll();
    }

    private void start(Ticket ticket, Card card) {
        // An earlier start in this plan may have been the one probe that an unusable agent is allowed.
        if (world.holds.onDispatch(ticket.site).isPresent()
                || !world.holds.agents.mayProbe(ticket.site).test(ticket)) {
            world.changed();
            return;
        }
        Instant now = world.now();
        if (!decider.decide(ticket, new Dispatch(now, CardText.brief(card)))) {
            ticket.restsUntil = now.plus(NotNow.LONGEST_DELAY);
            world.changed();
        }
    }

    private void breakCycle(List<Ticket> members, Map<Ticket, Card> fresh, Set<Ticket> toRead) {
        Instant now = world.now();
        List<String> keys = members.stream()
                .sorted(Comparator.comparingLong(ticket -> ticket.id))
                .map(Ticket::key)
                .toList();
        List<Ticket> takers = members.stream()
                .filter(ticket -> NotNow.isDue(ticket.restsUntil, now)
                        && ticket.position()
                                .step(new CycleFound(now, keys, true))
                                .isPresent())
                .toList();
        if (takers.stream().allMatch(fresh::containsKey)
                || takers.stream().filter(fresh::containsKey).count() >= BoardWatcher.READ_AT_ONCE) {
            takers.forEach(ticket -> decider.decide(ticket, new CycleFound(now, keys, ticket == takers.get(0))));
        } else {
            toRead.addAll(takers);
            toRead.addAll(members);
        }
    }

    /** A machine whose time has come hears of it through a read of its pull request, if it isn't waiting for a slot. */
    private void wakeSleepers(Instant now) {
        if (now.isBefore(nextTimer)) {
            return;
        }
        watches.forEach((site, watch) -> {
            if (site.tickets().stream()
                    .anyMatch(ticket -> ticket.facts().pullRequest().isPresent()
                            && ticket.position()
                                    .wakeAt()
                                    .filter(due -> due.isAfter(plannedAt) && !due.isAfter(now))
                                    .isPresent())) {
                watch.forge().wake();
            }
        });
    }

    private void setTimer() {
        nextTimer = world.holds.tomorrow();
        world.outages.all().forEach(outage -> wakeBy(outage.until()));
        world.holds.agents.nextProbes().forEach(this::wakeBy);
        for (Map.Entry<Site, Watch> watched : watches.entrySet()) {
            wakeBy(watched.getValue().board().readsAgainAt());
            for (Ticket ticket : watched.getKey().tickets()) {
                wakeBy(ticket.restsUntil);
                ticket.position().wakeAt().ifPresent(this::wakeBy);
            }
        }
    }

    private void wakeBy(Instant time) {
        if (time.isAfter(plannedAt) && time.isBefore(nextTimer)) {
            nextTimer = time;
        }
    }
}
