package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.Optional;

/** Serves a ticket's change for review. */
record Reviews(Sluice sluice, Snapshots snapshots, Renderer renderer) {
    void route(RoutesConfig routes) {}

    /** Empty while the ticket has nothing to review. */
    Optional<ReviewPanel> panel(Tile tile, Context request) {
        return Optional.of(
                new ReviewPanel(tile, snapshots.explain(tile).status().findings()));
    }
}
