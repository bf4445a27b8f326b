package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Phase;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which tickets and jobs take up a slot. A deploy watch never does. */
public final class Slots {
    private final EngineState state;

    /** The ids of the starts that may launch their job at any moment, whatever the last look at it found. */
    private final Set<Long> launching = ConcurrentHashMap.newKeySet();

    Slots(EngineState state) {
        this.state = state;
    }

    /** Whether the ticket is in a working state, and hasn't given up its slot by being set aside. */
    public boolean isAtWork(Ticket ticket) {
        return ticket.position().phase() == Phase.WORKING && !state.stuckTickets.isSetAside(ticket);
    }

    /** A job that is being stopped keeps its slot until it has ended, but not while only git or the disk delays that. */
    public List<JobRow> liveJobs() {
        return state.jobs.live().stream().filter(job -> !hasFreedSlot(job)).toList();
    }

    /**
     * Whether another job may be launched. The scheduler sees to that, except when a ticket that had given up its slot goes on.
     *
     * @param underWay the ids of the outbox entries that are being carried out
     */
    public boolean haveRoomFor(Ticket ticket, Set<Long> underWay) {
        List<ProjectState> taken = liveJobs().stream()
                .filter(job -> job.stage().takesSlot() && job.ticket() != ticket.id)
                .filter(job -> queuedStart(job)
                        .map(start -> underWay.contains(start.id()))
                        .orElse(true))
                .map(job -> state.ticket(job.ticket()).project)
                .filter(project -> project.config.enabled())
                .toList();
        return taken.size() < state.settings.maxWorkers()
                && Collections.frequency(taken, ticket.project) < ticket.project.config.slots();
    }

    /** Keeps a start's slot until its attempt has ended, even if it is withdrawn. It may be called off the loop. */
    public void launchBegan(OutboxEntry start) {
        launching.add(start.id());
    }

    public void launchEnded(OutboxEntry start) {
        launching.remove(start.id());
    }

    /** The outbox entry that will launch the job, if the job is yet to be launched. */
    public Optional<OutboxEntry> queuedStart(JobRow job) {
        return state.outbox.of(state.ticket(job.ticket()), Destination.JOBS).stream()
                .filter(entry -> entry.effect() instanceof StartJob start
                        && start.order().number() == job.number())
                .findFirst();
    }

    private boolean hasFreedSlot(JobRow job) {
        Ticket ticket = state.ticket(job.ticket());
        if (isAtWork(ticket)) {
            return false;
        }
        Optional<OutboxEntry> next =
                state.outbox.of(ticket, Destination.JOBS).stream().findFirst();
        if (next.map(OutboxEntry::id).filter(launching::contains).isPresent()) {
            return false;
        }
        boolean isWithdrawn = next.filter(entry ->
                        entry.effect() instanceof StartJob && ticket.position().hasWithdrawn(entry))
                .isPresent();
        boolean isDelayed = next.filter(entry -> entry.attempts() > 0).isPresent();
        // A job whose folder can't be read will never be seen to end. Its failing stop is reported instead.
        return state.progress
                .of(job)
                .filter(seen -> isWithdrawn
                        ? !seen.launched() || seen.fault().isPresent()
                        : isDelayed && (seen.ended() || seen.fault().isPresent()))
                .isPresent();
    }
}
