package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.UsageException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;

/** Serves a ticket's page, and the routes below it. */
final class TicketPages {
    private final Sluice sluice;
    private final List<Layout> layouts;
    private final Snapshots snapshots;
    private final Merges merges;
    private final Renderer renderer;
    private final Reviews reviews;
    private final JobLogs logs;

    TicketPages(Sluice sluice, List<Layout> layouts, Snapshots snapshots, Merges merges, Renderer renderer) {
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

    private void ticket(Context request) {
        renderer.render(request, "ticket.jte", ticketPage(snapshots.frame(), snapshots.tile(request), request));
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
