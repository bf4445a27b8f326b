package dev.sluice.runner.internal.engine;

import dev.sluice.port.Stage;
import dev.sluice.runner.internal.engine.Outbox.Lane;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Phase;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which jobs take up a slot. A deploy watch never does. */
final class Slots {
    private Slots() {}

    /** A job that is being stopped keeps its slot until it has ended, but not while only git or the disk delays that. */
    static List<JobRow> liveJobs(World world) {
        return world.jobs.live().stream().filter(job -> !hasLetGo(world, job)).toList();
    }

    /**
     * Whether another job may be launched. The scheduler sees to that, except when a ticket that had given up its slot goes on.
     *
     * @param underWay the ids of the parcels that are being carried out
     */
    static boolean haveRoomFor(World world, Ticket ticket, Set<Long> underWay) {
        List<Site> taken = liveJobs(world).stream()
                .filter(job -> job.stage() != Stage.WATCH && job.ticket() != ticket.id)
                .filter(job -> queuedStart(world, job)
                        .map(start -> underWay.contains(start.id()))
                        .orElse(true))
                .map(job -> world.ticket(job.ticket()).site)
                .filter(site -> site.project.enabled())
                .toList();
        return taken.size() < world.settings.maxWorkers()
                && Collections.frequency(taken, ticket.site) < ticket.site.project.slots();
    }

    /** The parcel that will launch the job, if none has yet. */
    static Optional<Parcel> queuedStart(World world, JobRow job) {
        return lane(world, world.ticket(job.ticket())).stream()
                .filter(parcel -> parcel.effect() instanceof StartJob start
                        && start.order().number() == job.number())
                .findFirst();
    }

    private static boolean hasLetGo(World world, JobRow job) {
        Ticket ticket = world.ticket(job.ticket());
        if (ticket.position().phase() == Phase.WORKING && !StuckTickets.isSetAside(world, ticket)) {
            return false;
        }
        Optional<Parcel> next = lane(world, ticket).stream().findFirst();
        JobId id = new JobId(ticket.branch(), job.number());
        try {
            return next.filter(parcel -> parcel.effect() instanceof StartJob
                                    && !ticket.position().wants(parcel.effect()))
                            .isPresent()
                    ? ticket.site.jobs.logs(id).stream().noneMatch(Files::exists)
                    : next.filter(parcel -> parcel.attempts() > 0).isPresent() && ticket.site.jobs.hasEnded(id);
        } catch (RuntimeException unreadable) {
            // Nothing will ever show that it has ended, and the failure of its stop is reported.
            return true;
        }
    }

    private static List<Parcel> lane(World world, Ticket ticket) {
        return world.outbox.in(Lane.of(ticket, Destination.JOBS));
    }
}
