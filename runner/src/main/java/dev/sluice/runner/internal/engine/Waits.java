package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Scheduler;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Why each ticket isn't moving, in plain words. No unfinished ticket lacks a reason. */
final class Waits {
    private final World world;
    private final Scheduler.Plan plan;
    private final Map<Long, String> mergeWaits = new HashMap<>();

    Waits(World world) {
        this.world = world;
        this.plan = Planner.plan(world, site -> false);
        world.enabledSites()
                .forEach(site -> mergeWaits.putAll(Planner.merges(world, site).waits()));
    }

    Optional<String> of(Ticket ticket) {
        Optional<String> own = ticket.position().waitingFor(world.now());
        Optional<String> obstacle = BadTickets.fault(world, ticket)
                .map(fault -> "a person: " + fault)
                .or(() -> stuckEffect(ticket))
                .or(() -> ForgeWatcher.fault(world, ticket)
                        .filter(fault -> ticket.position().phase() == Phase.AWAITING)
                        .map(fault -> "its pull request, but " + fault));
        if (obstacle.isPresent() || (ticket.position().phase() == Phase.FINISHED && own.isEmpty())) {
            return obstacle;
        }
        if (!ticket.site.project.enabled()) {
            return world.holds.onDispatch(ticket.site);
        }
        return own.or(() -> Optional.ofNullable(plan.waits().get(ticket.id)))
                .or(() -> Optional.ofNullable(mergeWaits.get(ticket.id)))
                .or(() -> world.holds.agents.of(ticket.site).stream()
                        .filter(hold -> ticket.position().phase() == Phase.QUEUED)
                        .findFirst()
                        .map(Holds::describe))
                .or(() -> world.outages.find(ticket.site.board.subject).map(Holds::describe))
                .or(() -> Optional.of("the next sweep of sluice run or sluice tick"));
    }

    private Optional<String> stuckEffect(Ticket ticket) {
        for (Parcel parcel : world.outbox.of(ticket)) {
            Optional<String> reason = world.holds
                    .on(ticket.site, parcel)
                    .or(() -> Courier.block(world, parcel)
                            .or(() -> parcel.outage().flatMap(world.outages::find))
                            .map(outage -> StuckTickets.concerns(outage)
                                    ? "a person: " + outage.reason()
                                    : "Sluice to " + parcel.effect().summary() + ", but " + Holds.describe(outage)));
            if (reason.isPresent()) {
                return reason;
            }
        }
        return Optional.empty();
    }
}
