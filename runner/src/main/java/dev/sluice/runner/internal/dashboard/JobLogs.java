package dev.sluice.runner.internal.dashboard;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Sluice;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.internal.log.JobLog;
import dev.sluice.runner.internal.log.LogFile;
import dev.sluice.runner.internal.log.Place;
import dev.sluice.runner.internal.log.RawCopy;
import dev.sluice.runner.internal.log.Stretch;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Serves what a ticket's jobs printed. */
record JobLogs(Sluice sluice, Snapshots snapshots, Renderer renderer) {
    private static final String JOB = "/tickets/{project}/{key}/jobs/{job}";

    void route(RoutesConfig routes) {
        routes.get(JOB + "/files", this::sizes);
        routes.get(JOB + "/files/{file}", this::stretch);
        routes.get(JOB + "/raw", request -> raw(request, log(request).files()));
        routes.get(JOB + "/raw/{file}", request -> raw(request, List.of(file(request))));
    }

    /** Empty until the ticket has had a job. An open page keeps the entries that it has, so its refreshes carry none. */
    Optional<LogPanel> panel(Tile tile, Context request) {
        List<JobStatus> jobs = sluice.jobs(tile.project(), tile.key());
        boolean refreshing = "empty".equals(request.header("Sec-Fetch-Dest"))
                && "same-origin".equals(request.header("Sec-Fetch-Site"));
        return numbered(jobs, request.queryParam("job"))
                .or(() -> jobs.stream().reduce((earlier, later) -> later))
                .map(job -> LogPanel.of(tile, jobs, new JobLog(job, renderer.secrets), !refreshing));
    }

    private void sizes(Context request) {
        ObjectNode sizes = JsonNodeFactory.instance.objectNode();
        JobLog log = log(request);
        sizes.put("running", log.job().running());
        ObjectNode files = sizes.putObject("files");
        log.files().forEach(file -> files.put(file.name(), file.size()));
        request.contentType("application/json; charset=utf-8").result(sizes + "\n");
    }

    private void stretch(Context request) {
        LogFile file = file(request);
        Stretch stretch = place(request, "after")
                .map(file::after)
                .or(() -> place(request, "before").map(file::before))
                .or(() -> Optional.ofNullable(request.queryParam("at")).map(at -> file.at(offset(at))))
                .orElseGet(file::last);
        renderer.render(request, "logstretch.jte", stretch);
    }

    private static void raw(Context request, List<LogFile> files) {
        request.contentType(Dashboard.TEXT);
        try {
            OutputStream out = new BufferedOutputStream(request.outputStream());
            for (LogFile file : files) {
                new RawCopy(out).finish(file);
            }
            out.flush();
        } catch (IOException closed) {
            // The reader has gone.
        }
    }

    private JobLog log(Context request) {
        Tile tile = snapshots.tile(request);
        String number = request.pathParam("job");
        return numbered(tile.isTracked() ? sluice.jobs(tile.project(), tile.key()) : List.of(), number)
                .map(job -> new JobLog(job, renderer.secrets))
                .orElseThrow(() -> new NotFoundResponse(tile.key() + " has no job " + number));
    }

    private LogFile file(Context request) {
        String name = request.pathParam("file");
        return log(request).files().stream()
                .filter(file -> file.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NotFoundResponse("the job has no file " + name));
    }

    private static Optional<JobStatus> numbered(List<JobStatus> jobs, @Nullable String number) {
        return jobs.stream()
                .filter(job -> String.valueOf(job.number()).equals(number))
                .findFirst();
    }

    private static Optional<Place> place(Context request, String name) {
        return Optional.ofNullable(request.queryParam(name))
                .map(text -> Place.parse(text)
                        .orElseThrow(
                                () -> new BadRequestResponse(name + " takes a place that an earlier answer gave")));
    }

    private static long offset(String text) {
        if (!text.matches("\\d{1,17}")) {
            throw new BadRequestResponse("at takes a number of bytes");
        }
        return Long.parseLong(text);
    }
}
