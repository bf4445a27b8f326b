package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.TickResult;
import dev.sluice.runner.TickResult.Status;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.internal.Prose;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What has happened in each project since a sweep began. */
public final class SweepCounts {
    private final Map<ProjectState, NavigableMap<Status, String>> seen = new HashMap<>();

    public void reset() {
        seen.clear();
    }

    public void count(Ticket ticket, Position<?, ?> before, Event event) {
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

    /** Counts a ticket that vetting returned to the queue, unless it may start again at once, as after a pause. */
    private void putBack(Ticket ticket, Event event) {
        if (ticket.position().standing().deferredAt().filter(event.at()::equals).isPresent()) {
            note(ticket, Status.DEFERRED, ticket.key());
        } else if (ticket.position().nextDeadline().isPresent()) {
            note(ticket, Status.ERROR, ticket.key() + " couldn't be dispatched: " + Prose.line(event.summary(), 500));
        }
    }

    private void note(Ticket ticket, Status status, String detail) {
        seen.computeIfAbsent(ticket.project, project -> new TreeMap<>()).putIfAbsent(status, detail);
    }

    public TickResult result(EngineState state, ProjectState project, boolean crowded) {
        List<String> failures = failures(state, project);
        TickResult.Builder result = TickResult.builder().project(project.name());
        if (!failures.isEmpty()) {
            return result.status(Status.ERROR)
                    .detail(String.join("; ", failures))
                    .build();
        }
        NavigableMap<Status, String> noted = seen.get(project);
        if (noted != null) {
            return result.status(noted.firstKey())
                    .detail(noted.firstEntry().getValue())
                    .build();
        }
        Status quiet = isBusy(project) ? Status.IN_PROGRESS : Status.NO_ELIGIBLE_ITEMS;
        return result.status(crowded ? Status.AT_CAPACITY : quiet).build();
    }

    public static List<String> failures(EngineState state, ProjectState project) {
        Stream<Outage> own = state.outages.all().stream()
                .filter(outage -> outage.project().equals(project.name()))
                .filter(outage -> switch (outage.kind()) {
                    case DOWN, RATE_LIMITED, UNAUTHORIZED, NO_WORKER -> true;
                    case AGENT_UNUSABLE, AGENT_QUOTA, DAY_BUDGET, BAD_TICKET, BAD_CONFIGURATION -> false;
                });
        // An agent whose wait is over may have been mended. If not, its next probe says so.
        Stream<Outage> agents = state.holds.agents.of(project).stream()
                .filter(hold -> hold.kind() == Outage.Kind.AGENT_UNUSABLE && hold.blocks(state.now()));
        return Stream.of(own, agents, project.board.block().stream(), project.forge.block().stream())
                .flatMap(outages -> outages)
                .map(Holds::describe)
                .distinct()
                .toList();
    }

    private static boolean isBusy(ProjectState project) {
        return project.tickets().stream()
                .map(Ticket::position)
                .anyMatch(position -> position.phase() == Phase.WORKING
                        || (position.phase() == Phase.AWAITING && !position.waitsForPerson()));
    }
}
