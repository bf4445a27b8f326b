package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;

/** Serves the board, and takes new cards and moves. */
record BoardPages(Sluice sluice, List<Layout> layouts, Snapshots snapshots, Renderer renderer) {
    void route(RoutesConfig routes) {
        routes.get("/", this::board);
        routes.post("/projects/{project}", new CardActions(sluice, snapshots)::add);
    }

    private void board(Context request) {
        View view = View.of(request, layouts);
        Overview now = snapshots.current();
        List<Tile> tiles = now.tiles().stream()
                .map(tile -> view.isSearch() || !tile.isTracked() ? tile.without(renderer.secrets) : tile)
                .toList();
        renderer.render(
                request,
                "board.jte",
                new BoardPage(snapshots.frame(), view, layouts, tiles, now.alerts(), now.workers()));
    }
}
