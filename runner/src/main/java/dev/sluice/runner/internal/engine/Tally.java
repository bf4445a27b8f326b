package dev.sluice.runner.internal.engine;

import dev.sluice.runner.TickResult;
import dev.sluice.runner.TickResult.Status;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.internal.Prose;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What has happened in each project since a sweep began. */
final class Tally {
    private final Map<Site, EnumMap<Status, String>> seen = new HashMap<>();

    void reset() {
        seen.clear();
    }

    void count(Ticket ticket, Position<?, ?> before, Event event) {
        Phase was = before.phase();
        Phase is = ticket.position().phase();
        boolean wasVetted = before.standing().role() == Role.IN_VETTING;
        if (ticket.position().standing().role() == Role.IN_VETTING) {
            return;
        }
        if ((is != was || wasVetted) && is == Phase.WORKING) {
            note(ticket, Status.SPAWNED_WORKER, ticket.key());
        } else if (is != was && is == Phase.FAILED) {
            note(ticket, Status.NEEDS_HUMAN, ticket.key());
        } else if (wasVetted && is == Phase.QUEUED) {
            putBack(ticket, event);
        }
    }

    /** One that needn't rest was put back for the agent's sake or a person's, which is no outcome of its own. */
    private void putBack(Ticket ticket, Event event) {
        if (ticket.position().standing().deferredAt().filter(event.at()::equals).isPresent()) {
            note(ticket, Status.DEFERRED, ticket.key());
        } else if (ticket.position().wakeAt().isPresent()) {
            note(ticket, Status.ERROR, ticket.key() + " couldn't be dispatched: " + Prose.line(event.summary(), 500));
        }
    }

    private void note(Ticket ticket, Status status, String detail) {
        seen.computeIfAbsent(ticket.site, site -> new EnumMap<>(Status.class)).putIfAbsent(status, detail);
    }

    TickResult result(World world, Site site, boolean crowded) {
        List<String> failures = failures(world, site);
        TickResult.Builder result = TickResult.builder().project(site.name());
        if (!failures.isEmpty()) {
            return result.status(Status.ERROR)
                    .detail(String.join("; ", failures))
                    .build();
        }
        Optional<Map.Entry<Status, String>> first =
                seen.getOrDefault(site, new EnumMap<>(Status.class)).entrySet().stream()
                        .findFirst();
        if (first.isPresent()) {
            return result.status(first.get().getKey())
                    .detail(first.get().getValue())
                    .build();
        }
        return result.status(
                        crowded ? Status.AT_CAPACITY : isBusy(site) ? Status.IN_PROGRESS : Status.NO_ELIGIBLE_ITEMS)
                .build();
    }

    static List<String> failures(World world, Site site) {
        Stream<Outage> own = world.outages.all().stream()
                .filter(outage -> outage.project().equals(site.name()))
                .filter(outage -> switch (outage.kind()) {
                    case DOWN, RATE_LIMITED, UNAUTHORIZED -> true;
                    case AGENT_UNUSABLE, AGENT_QUOTA, DAY_BUDGET, BAD_TICKET -> false;
                });
        // An agent whose wait is over may have been mended. If not, its next probe says so.
        Stream<Outage> agents = world.holds.agents.of(site).stream()
                .filter(hold -> hold.kind() == Outage.Kind.AGENT_UNUSABLE && hold.blocks(world.now()));
        return Stream.of(own, agents, site.board.block().stream(), site.forge.block().stream())
                .flatMap(outages -> outages)
                .map(Holds::describe)
                .distinct()
                .toList();
    }

    private static boolean isBusy(Site site) {
        return site.tickets().stream()
                .map(Ticket::position)
                .anyMatch(position -> position.phase() == Phase.WORKING
                        || (position.phase() == Phase.AWAITING && !position.waitsForPerson()));
    }
}
