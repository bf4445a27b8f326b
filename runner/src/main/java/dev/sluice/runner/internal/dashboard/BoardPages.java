package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;

/** Serves the board, and takes new cards and moves. */
record BoardPages(Sluice sluice, List<Layout> layouts, Snapshots snapshots, Activity activity, Renderer renderer) {
    void route(RoutesConfig routes) {
        routes.get("/", this::board);
        routes.post("/projects/{project}", new CardActions(sluice, snapshots)::add);
    }

    private void board(Context request) {
        renderer.render(
                request,
                "board.jte",
                new BoardPage(
                        snapshots.frame(),
                        View.of(request),
                        layouts,
                        snapshots.current().tiles(),
                        activity.alerts()));
    }
}
