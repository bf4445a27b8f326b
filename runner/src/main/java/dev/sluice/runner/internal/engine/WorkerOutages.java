package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.Phase;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps an outage for as long as a project lacks workers, or a job is held up on one, so that a person is told. */
record WorkerOutages(EngineState state) {
    void note() {
        for (ProjectState project : state.projects()) {
            Capacity.Staffing staffing = project.capacity.now();
            if (staffing.isKnown()) {
                String subject = ServiceCaller.subject(project.name(), "workers");
                Optional<String> absence = staffing.absence().filter(any -> needsWorkers(project));
                absence.ifPresentOrElse(
                        reason -> keep(subject, project, Outage.Kind.NO_WORKER, reason),
                        () -> state.outages.clear(subject));
                delay(project).ifPresent(reason -> keep(delaySubject(project), project, Outage.Kind.DOWN, reason));
            }
        }
    }

    /** The subjects of the outages that held-up jobs keep going. */
    Stream<String> delays() {
        return state.projects().stream()
                .filter(project ->
                        !project.capacity.now().isKnown() || delay(project).isPresent())
                .map(WorkerOutages::delaySubject);
    }

    /** Why one of its jobs is held up. Empty while the project lacks workers, which is an outage already. */
    private static Optional<String> delay(ProjectState project) {
        Capacity.Staffing staffing = project.capacity.now();
        return staffing.absence().isPresent()
                ? Optional.empty()
                : staffing.delays().values().stream().sorted().findFirst();
    }

    private boolean needsWorkers(ProjectState project) {
        return project.config.enabled()
                && (state.jobs.live().stream().anyMatch(job -> state.ticket(job.ticket()).project == project)
                        || project.tickets().stream()
                                .map(Ticket::position)
                                .anyMatch(position -> position.dropped().isEmpty()
                                        && (position.phase() == Phase.QUEUED || position.phase() == Phase.WORKING)));
    }

    private void keep(String subject, ProjectState project, Outage.Kind kind, String reason) {
        if (state.outages
                .find(subject)
                .filter(known -> known.reason().equals(reason))
                .isEmpty()) {
            state.outages.note(subject, project.name(), kind, reason, state.now());
        }
    }

    private static String delaySubject(ProjectState project) {
        return ServiceCaller.subject(project.name(), "jobs on workers");
    }
}
