package dev.sluice.runner.internal.engine.observe;

import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.JobProgress.Seen;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.Destination;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Looks at the live jobs off the loop, and has those that have ended collected. */
public final class JobWatcher {
    private final EngineState state;
    private final OffLoop offLoop;
    private final Map<ProjectState, ProjectWatchers> watchersByProject;
    private final Set<ProjectState> asked = new HashSet<>();
    private final Set<ProjectState> underWay = new HashSet<>();
    private final Set<ProjectState> workersAwaited = new HashSet<>();

    public JobWatcher(EngineState state, OffLoop offLoop, Map<ProjectState, ProjectWatchers> watchersByProject) {
        this.state = state;
        this.offLoop = offLoop;
        this.watchersByProject = watchersByProject;
    }

    /** The jobs that were launched, and whose end will be noticed. */
    public Stream<JobRow> live() {
        return launched()
                .filter(job -> state.progress.of(job).flatMap(Seen::fault).isEmpty() && !lacksWorkers(job));
    }

    /** Whether the job's worker is silent, and no other is there. Its end may then be far off. */
    private boolean lacksWorkers(JobRow job) {
        Ticket ticket = state.ticket(job.ticket());
        Capacity.Staffing staffing = ticket.project.capacity.now();
        return staffing.absence().isPresent() && staffing.delays().containsKey(ticket.jobId(job.number()));
    }

    private Stream<JobRow> launched() {
        return state.jobs.live().stream().filter(job -> {
            Ticket ticket = state.ticket(job.ticket());
            return watchersByProject.containsKey(ticket.project)
                    && state.outbox.of(ticket, Destination.JOBS).isEmpty();
        });
    }

    /** Has every job looked at anew, since one may have ended after the looks under way saw it. */
    public void onNews() {
        asked.addAll(state.projects());
    }

    /** Has the jobs looked at that aren't being looked at. */
    public void poll() {
        state.projects().stream().filter(project -> !underWay.contains(project)).forEach(asked::add);
    }

    public void collectEnded() {
        for (JobRow job : launched().toList()) {
            Ticket ticket = state.ticket(job.ticket());
            if (Objects.requireNonNull(watchersByProject.get(ticket.project))
                            .board()
                            .hasTriedPoll()
                    && state.progress.of(job).filter(Seen::ended).isPresent()) {
                state.outbox.add(ticket.project, ticket.id, new CollectJob(job.number()), state.now());
            }
        }
    }

    /** Each project has a look of its own, so that one whose disk hangs delays no other. */
    public void launch() {
        for (ProjectState project : state.projects()) {
            if (!underWay.contains(project)) {
                List<JobRow> jobs = state.jobs.live().stream()
                        .filter(job -> state.ticket(job.ticket()).project == project)
                        .toList();
                boolean isDue = asked.remove(project)
                        || jobs.stream().anyMatch(job -> state.progress.of(job).isEmpty());
                if (isDue && !jobs.isEmpty()) {
                    look(project, jobs);
                } else {
                    awaitWorkersOnce(project);
                }
            }
        }
    }

    private void look(ProjectState project, List<JobRow> jobs) {
        long mark = state.progress.mark();
        Map<JobRow, Supplier<Seen>> looks = new LinkedHashMap<>();
        for (JobRow job : jobs) {
            JobId id = state.ticket(job.ticket()).jobId(job.number());
            boolean isStarted = state.slots.queuedStart(job).isEmpty();
            looks.put(job, () -> see(project.jobs, id, isStarted));
        }
        underWay.add(project);
        offLoop.start(
                () -> {
                    Map<JobRow, Seen> found = new LinkedHashMap<>();
                    looks.forEach((job, look) -> found.put(job, look.get()));
                    return () -> take(project, found, mark);
                },
                failure -> () -> underWay.remove(project));
    }

    private static Seen see(Jobs jobs, JobId job, boolean isStarted) {
        try {
            return new Seen(isStarted || jobs.wasLaunched(job), jobs.hasEnded(job), Optional.empty());
        } catch (RuntimeException e) {
            return new Seen(true, false, Optional.of(String.valueOf(e.getMessage())));
        }
    }

    /** A job that can't be looked at may still be running, so it is left alone, and a person is told once. */
    private void take(ProjectState project, Map<JobRow, Seen> found, long mark) {
        underWay.remove(project);
        found.forEach((job, seen) -> {
            Ticket ticket = state.ticket(job.ticket());
            if (state.progress.note(job, seen, mark)
                    && state.jobs.find(job.ticket(), job.number()).isPresent()) {
                if (!state.outbox.of(ticket, Destination.JOBS).isEmpty()) {
                    // The job may have freed its slot.
                    state.changed();
                } else {
                    seen.fault()
                            .ifPresent(fault -> state.badTickets.report(
                                    project,
                                    ticket.card().id(),
                                    "the job of " + ticket.key() + " can't be looked at: " + fault));
                }
            }
        });
        state.progress.keepOnly(state.jobs.live());
        awaitWorkersOnce(project);
    }

    /** Keeps the first sweep from ending before each worker has been asked. It comes after the first look at the jobs, which
     * makes known the workers that hold them. */
    private void awaitWorkersOnce(ProjectState project) {
        if (!project.capacity.equals(Capacity.UNLIMITED) && workersAwaited.add(project)) {
            Runnable replan = () -> {
                asked.add(project);
                state.changed();
            };
            offLoop.start(
                    () -> {
                        project.capacity.awaitFirstRound();
                        return replan;
                    },
                    failure -> replan);
        }
    }
}
