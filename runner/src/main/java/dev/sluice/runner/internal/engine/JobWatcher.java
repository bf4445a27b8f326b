package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.engine.Outbox.Lane;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.Destination;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Notices that jobs have ended, and has them collected. */
final class JobWatcher {
    private final World world;
    private final Map<Site, Watch> watches;
    private final Set<JobRow> unreadable = new HashSet<>();

    JobWatcher(World world, Map<Site, Watch> watches) {
        this.world = world;
        this.watches = watches;
    }

    /** The jobs that were launched, and whose end will be noticed. */
    Stream<JobRow> live() {
        return launched().filter(job -> !unreadable.contains(job));
    }

    private Stream<JobRow> launched() {
        return world.jobs.live().stream().filter(job -> {
            Ticket ticket = world.ticket(job.ticket());
            return watches.containsKey(ticket.site)
                    && world.outbox.in(Lane.of(ticket, Destination.JOBS)).isEmpty();
        });
    }

    void look() {
        for (JobRow job : launched().toList()) {
            Ticket ticket = world.ticket(job.ticket());
            if (Objects.requireNonNull(watches.get(ticket.site)).board().hasTriedPoll() && hasEnded(ticket, job)) {
                world.outbox.add(ticket.site, ticket.id, new CollectJob(job.number()), world.now());
            }
        }
    }

    /** A job that can't be looked at may still be running, so it is left alone, and a person is told once. */
    private boolean hasEnded(Ticket ticket, JobRow job) {
        try {
            boolean ended = ticket.site.jobs.hasEnded(new JobId(ticket.branch(), job.number()));
            unreadable.remove(job);
            return ended;
        } catch (RuntimeException e) {
            if (unreadable.add(job)) {
                BadTickets.report(
                        world,
                        ticket.site,
                        ticket.card().id(),
                        "the job of " + ticket.key() + " can't be looked at: " + e.getMessage());
            }
            return false;
        }
    }
}
