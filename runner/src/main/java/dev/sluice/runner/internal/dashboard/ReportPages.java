package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.runner.Project;
import dev.sluice.runner.Report;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.display.Since;
import dev.sluice.runner.internal.web.ReportJson;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Serves the report. */
record ReportPages(Sluice sluice, Snapshots snapshots, Renderer renderer) {
    void route(RoutesConfig routes) {
        routes.get("/report", this::page);
        routes.get("/api/report", this::json);
    }

    private void page(Context request) {
        Frame frame = snapshots.frame();
        ReportQuery query = query(request);
        Report report = report(query, frame.now());
        renderer.render(request, "report.jte", new ReportPage(frame, query, projects(), report));
    }

    private void json(Context request) {
        Report report = report(query(request), snapshots.frame().now());
        request.contentType("application/json; charset=utf-8")
                .result(renderer.secrets.redact(ReportJson.of(report) + "\n"));
    }

    private Report report(ReportQuery query, Instant now) {
        Instant since;
        try {
            since = Since.parse(query.since(), now, ZoneId.systemDefault());
        } catch (UsageException e) {
            throw new BadRequestResponse(renderer.secrets.redact(String.valueOf(e.getMessage())));
        }
        Report all = sluice.report(since);
        return query.project().map(all::only).orElse(all);
    }

    private ReportQuery query(Context request) {
        return new ReportQuery(
                parameter(request, "since").orElse(Since.USUAL),
                parameter(request, "project").map(this::project),
                parameter(request, "unit").filter("tokens"::equalsIgnoreCase).isPresent());
    }

    private String project(String typed) {
        return projects().stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new NotFoundResponse(
                        "there is no such project. The projects are: " + String.join(", ", projects())));
    }

    private List<String> projects() {
        return sluice.projects().stream().map(Project::name).toList();
    }

    private static Optional<String> parameter(Context request, String name) {
        return Optional.ofNullable(request.queryParam(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
