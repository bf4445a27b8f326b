package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Answers the requests for pages. */
final class Pages {
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Pages.class.getClassLoader(), Pages.class.getPackageName());
    private final Sluice sluice;
    private final List<Layout> layouts;
    private final Snapshots snapshots;
    private final Merges merges;
    private final Activity activity;
    private final KnownSecrets secrets;

    Pages(Sluice sluice, List<Layout> layouts, Snapshots snapshots, Merges merges, Activity activity, Path state) {
        this.merges = merges;
        this.sluice = sluice;
        this.layouts = layouts;
        this.snapshots = snapshots;
        this.activity = activity;
        this.secrets = ProjectSecrets.of(sluice.projects(), state, System.getenv());
    }

    static boolean isWanted(Context request) {
        return Objects.requireNonNullElse(request.header("Accept"), "").contains("text/html");
    }

    void board(Context request) {
        Overview now = snapshots.current();
        render(
                request,
                "board.jte",
                new BoardPage(frame(now), View.of(request), layouts, now.tiles(), activity.alerts()));
    }

    void ticket(Context request) {
        Overview now = snapshots.current();
        String project = request.pathParam("project");
        String key = request.pathParam("key");
        Tile tile = now.find(project, key)
                .orElseThrow(() -> new NotFoundResponse("project " + project + " has no ticket " + key));
        render(request, "ticket.jte", ticketPage(frame(now), tile, Optional.ofNullable(request.queryParam("job"))));
    }

    /** As a page for a browser that is navigating, and as a line of text for anything else. */
    void problem(Context request, int status, String reason) {
        request.status(status);
        if (isWanted(request)) {
            render(request, "problem.jte", reason);
        } else {
            request.contentType(Dashboard.TEXT).result(reason + "\n");
        }
    }

    void askForLogin(Context request, String reason) {
        request.status(HttpStatus.UNAUTHORIZED);
        if (isWanted(request)) {
            render(request, "login.jte", new LoginPage(reason, SignIn.destination(request)));
        } else {
            request.contentType(Dashboard.TEXT)
                    .result(reason
                            + ". Run `sluice web` and open its link. A program sends the state folder's web-token as "
                            + "`Authorization: Bearer`.\n");
        }
    }

    private TicketPage ticketPage(Frame frame, Tile tile, Optional<String> wantedJob) {
        Layout layout = layouts.stream()
                .filter(it -> it.name().equals(tile.project()))
                .findFirst()
                .orElseThrow();
        Optional<LocalCard> card = layout.hasLocalBoard()
                ? LocalCard.read(sluice.localBoard(tile.project()), tile.key(), secrets)
                : Optional.empty();
        if (!tile.isTracked()) {
            return new TicketPage(
                    frame,
                    layout,
                    tile,
                    card,
                    Optional.empty(),
                    List.of(),
                    List.of(),
                    Optional.empty(),
                    Optional.empty());
        }
        List<JobStatus> jobs = sluice.jobs(tile.project(), tile.key());
        Optional<JobStatus> shown = jobs.stream()
                .filter(job -> wantedJob.equals(Optional.of(String.valueOf(job.number()))))
                .findFirst()
                .or(() -> jobs.stream().reduce((earlier, later) -> later));
        return new TicketPage(
                frame,
                layout,
                tile,
                card,
                Optional.of(snapshots.explain(tile)),
                sluice.history(tile.project(), tile.key()).stream()
                        .map(layout.states()::shown)
                        .toList(),
                jobs,
                shown.map(job -> LogTail.of(job, secrets)),
                tile.pullRequest()
                        .filter(pr -> layout.project().forge().isEmpty() && pr.state() == PullRequest.State.OPEN)
                        .map(pr -> new MergeOffer(pr, objection(tile, pr), merges.latest(tile.project(), pr))));
    }

    private Optional<String> objection(Tile tile, PullRequest pr) {
        try {
            return sluice.localForge(tile.project()).objectionToMerge(pr.number());
        } catch (UsageException fromAnEarlierForge) {
            return Optional.empty();
        }
    }

    private Frame frame(Overview now) {
        long needingPerson = now.tiles().stream().filter(View.Group.PERSON::has).count();
        return new Frame(activity.clock.instant(), now.paused(), now.fault(), needingPerson);
    }

    private void render(Context request, String template, Object page) {
        StringOutput html = new StringOutput();
        templates.render(template, page, html);
        request.contentType("text/html; charset=utf-8").result(secrets.redact(html.toString()));
    }
}
