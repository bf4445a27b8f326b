package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Answers the requests for pages. */
final class Pages {
    private final Sluice sluice;
    private final List<Layout> layouts;
    private final Snapshots snapshots;
    private final Merges merges;
    private final Renderer renderer;
    private final Reviews reviews;
    private final JobLogs logs;

    Pages(Sluice sluice, List<Layout> layouts, Snapshots snapshots, Merges merges, Renderer renderer) {
        this.merges = merges;
        this.sluice = sluice;
        this.layouts = layouts;
        this.snapshots = snapshots;
        this.renderer = renderer;
        this.reviews = new Reviews(sluice, snapshots, renderer);
        this.logs = new JobLogs(sluice, snapshots, renderer);
    }

    void route(RoutesConfig routes) {
        routes.get("/tickets/{project}/{key}", this::ticket);
        reviews.route(routes);
        logs.route(routes);
    }

    static boolean isWanted(Context request) {
        return Objects.requireNonNullElse(request.header("Accept"), "").contains("text/html");
    }

    private void ticket(Context request) {
        renderer.render(request, "ticket.jte", ticketPage(snapshots.frame(), snapshots.tile(request), request));
    }

    /** As a page for a browser that is navigating, and as a line of text for anything else. */
    void problem(Context request, int status, String reason) {
        request.status(status);
        if (isWanted(request)) {
            renderer.render(request, "problem.jte", reason);
        } else {
            request.contentType(Dashboard.TEXT).result(reason + "\n");
        }
    }

    void askForLogin(Context request, String reason) {
        request.status(HttpStatus.UNAUTHORIZED);
        if (isWanted(request)) {
            renderer.render(request, "login.jte", new LoginPage(reason, SignIn.destination(request)));
        } else {
            request.contentType(Dashboard.TEXT)
                    .result(reason
                            + ". Run `sluice web` and open its link. A program sends the state folder's web-token as "
                            + "`Authorization: Bearer`.\n");
        }
    }

    private TicketPage ticketPage(Frame frame, Tile tile, Context request) {
        Layout layout = layouts.stream()
                .filter(it -> it.name().equals(tile.project()))
                .findFirst()
                .orElseThrow();
        Optional<LocalCard> card = layout.hasLocalBoard()
                ? LocalCard.read(sluice.localBoard(tile.project()), tile.key(), renderer.secrets)
                : Optional.empty();
        if (!tile.isTracked()) {
            return new TicketPage(
                    frame,
                    layout,
                    tile,
                    card,
                    Optional.empty(),
                    Journal.of(List.of(), request),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
        }
        Explanation explanation = snapshots.explain(tile);
        TicketStatus ticket = explanation.status();
        return new TicketPage(
                frame,
                layout,
                tile,
                card,
                Optional.of(explanation),
                Journal.of(
                        sluice.history(tile.project(), tile.key()).stream()
                                .map(layout.states()::shown)
                                .toList(),
                        request),
                reviews.panel(tile, request),
                logs.panel(tile, request),
                ticket.pullRequest()
                        .filter(pr -> pr.state() == PullRequest.State.OPEN)
                        .map(pr -> new MergeOffer(
                                ticket,
                                pr,
                                objection(ticket),
                                MergeOffer.hold(ticket, frame.paused()),
                                merges.latest(tile.project(), pr))));
    }

    private Optional<String> objection(TicketStatus ticket) {
        try {
            return sluice.objectionToMerge(ticket);
        } catch (UsageException fromAnEarlierForge) {
            return Optional.empty();
        }
    }
}
