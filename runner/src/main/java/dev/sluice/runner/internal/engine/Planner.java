package dev.sluice.runner.internal.engine;

import dev.sluice.port.Stage;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.internal.Scheduler;
import dev.sluice.workflow.internal.Scheduler.Entry;
import dev.sluice.workflow.internal.Scheduler.Plan;
import dev.sluice.workflow.internal.Scheduler.Pool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows the world to the scheduler. */
final class Planner {
    private Planner() {}

    /** A project whose board is {@code unreachable} keeps no slot from the others. */
    static Plan plan(World world, Predicate<Site> unreachable) {
        Instant now = world.now();
        List<JobRow> live = Slots.liveJobs(world);
        Set<Long> withAgents = live.stream()
                .filter(job -> job.stage() != Stage.WATCH)
                .map(JobRow::ticket)
                .collect(Collectors.toSet());
        Set<Long> withAnyJob = live.stream().map(JobRow::ticket).collect(Collectors.toSet());
        List<Pool> pools = new ArrayList<>();
        for (Site site : world.enabledSites()) {
            Optional<String> hold = world.holds
                    .onDispatch(site)
                    .or(() -> unreachable.test(site) ? Optional.of("the board to answer") : Optional.empty());
            Predicate<Ticket> allowed = hold.isPresent() ? ticket -> true : world.holds.agents.mayProbe(site);
            List<Entry> entries = new ArrayList<>(site.tickets().size());
            for (Ticket ticket : site.tickets()) {
                Phase phase = ticket.position().phase();
                boolean ready = phase == Phase.QUEUED
                        && NotNow.isDue(ticket.restsUntil, now)
                        && ticket.isReady(now)
                        && allowed.test(ticket);
                boolean busy = (phase == Phase.WORKING && !StuckTickets.isSetAside(world, ticket))
                        || (phase == Phase.AWAITING ? withAgents : withAnyJob).contains(ticket.id);
                entries.add(new Entry(ticket.id, ticket.card(), phase, ready, busy, standing(world, ticket)));
            }
            pools.add(new Pool(site.project.slots(), hold, entries));
        }
        return Scheduler.plan(pools, world.settings.maxWorkers());
    }

    static Scheduler.Merges merges(World world, Site site) {
        MergeTurn turn = new MergeTurn(world.now());
        List<Entry> entries = new ArrayList<>();
        for (Ticket ticket : site.tickets()) {
            Position<?, ?> position = ticket.position();
            Standing standing = standing(world, ticket);
            if (position.phase() != Phase.QUEUED && standing.role() != Role.NONE) {
                boolean ready =
                        standing.role().isInLine() && position.step(turn).isPresent();
                entries.add(new Entry(ticket.id, ticket.card(), position.phase(), ready, false, standing));
            }
        }
        return Scheduler.merges(entries, world.holds.onPause());
    }

    /** A dispatch or an update that keeps running into a failure no longer keeps the next one waiting. */
    private static Standing standing(World world, Ticket ticket) {
        Standing standing = ticket.position().standing();
        boolean stuck = switch (standing.role()) {
            case IN_VETTING -> failing(world, ticket).findAny().isPresent();
            case KEEPS_TURN ->
                failing(world, ticket).anyMatch(parcel -> parcel.effect().destination() == Effect.Destination.FORGE)
                        || ForgeWatcher.fault(world, ticket).isPresent();
            default -> false;
        };
        return stuck ? Standing.PLAIN : standing;
    }

    private static Stream<Parcel> failing(World world, Ticket ticket) {
        return world.outbox.of(ticket).stream().filter(parcel -> parcel.attempts() > NotNow.ATTEMPTS_WORTH_AWAITING);
    }
}
