package dev.sluice.runner.internal.engine.observe;

import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.Destination;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Notices that jobs have ended, and has them collected. */
public final class JobWatcher {
    private final EngineState state;
    private final Map<ProjectState, ProjectWatchers> watchersByProject;
    private final Set<JobRow> unreadable = new HashSet<>();

    public JobWatcher(EngineState state, Map<ProjectState, ProjectWatchers> watchersByProject) {
        this.state = state;
        this.watchersByProject = watchersByProject;
    }

    /** The jobs that were launched, and whose end will be noticed. */
    public Stream<JobRow> live() {
        return launched().filter(job -> !unreadable.contains(job));
    }

    private Stream<JobRow> launched() {
        return state.jobs.live().stream().filter(job -> {
            Ticket ticket = state.ticket(job.ticket());
            return watchersByProject.containsKey(ticket.project)
                    && state.outbox.of(ticket, Destination.JOBS).isEmpty();
        });
    }

    public void look() {
        for (JobRow job : launched().toList()) {
            Ticket ticket = state.ticket(job.ticket());
            if (Objects.requireNonNull(watchersByProject.get(ticket.project))
                            .board()
                            .hasTriedPoll()
                    && hasEnded(ticket, job)) {
                state.outbox.add(ticket.project, ticket.id, new CollectJob(job.number()), state.now());
            }
        }
    }

    /** A job that can't be looked at may still be running, so it is left alone, and a person is told once. */
    private boolean hasEnded(Ticket ticket, JobRow job) {
        try {
            boolean ended = ticket.project.jobs.hasEnded(ticket.jobId(job.number()));
            unreadable.remove(job);
            return ended;
        } catch (RuntimeException e) {
            if (unreadable.add(job)) {
                state.badTickets.report(
                        ticket.project,
                        ticket.card().id(),
                        "the job of " + ticket.key() + " can't be looked at: " + e.getMessage());
            }
            return false;
        }
    }
}
