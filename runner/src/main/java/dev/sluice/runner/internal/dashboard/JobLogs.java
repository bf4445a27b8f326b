package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;

/** Serves what a ticket's jobs printed. */
record JobLogs(Sluice sluice, Snapshots snapshots, Renderer renderer) {
    void route(RoutesConfig routes) {}

    /** Empty until the ticket has had a job. */
    Optional<LogPanel> panel(Tile tile, Context request) {
        List<JobStatus> jobs = sluice.jobs(tile.project(), tile.key());
        return jobs.stream()
                .filter(job -> String.valueOf(job.number()).equals(request.queryParam("job")))
                .findFirst()
                .or(() -> jobs.stream().reduce((earlier, later) -> later))
                .map(job -> new LogPanel(tile, jobs, LogTail.of(job, renderer.secrets)));
    }
}
