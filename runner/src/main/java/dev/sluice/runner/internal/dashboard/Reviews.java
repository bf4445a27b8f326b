package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.Finding;
import dev.sluice.runner.Change;
import dev.sluice.runner.Diff;
import dev.sluice.runner.SluiceException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves a ticket's change for review. */
final class Reviews {
    private static final String TICKET = "/tickets/{project}/{key}";

    private final Sluice sluice;
    private final Snapshots snapshots;
    private final Renderer renderer;
    private final CheckOutputs outputs;

    Reviews(Sluice sluice, Snapshots snapshots, Renderer renderer) {
        this.sluice = sluice;
        this.snapshots = snapshots;
        this.renderer = renderer;
        this.outputs = new CheckOutputs(sluice, renderer.secrets);
    }

    void route(RoutesConfig routes) {
        routes.get(TICKET + "/diffs/{diff}/files/{file}", this::file);
        routes.get(TICKET + "/diffs/{diff}/patch", this::patch);
        routes.get(TICKET + "/check", this::check);
    }

    /** Empty while the ticket has nothing to review. A fault of git's costs only this panel, since the page is needed to mend it. */
    Optional<ReviewPanel> panel(Tile tile, Context request) {
        ReviewPanel.Builder panel = new ReviewPanel.Builder()
                .address(Links.ticket(tile.project(), tile.key()))
                .rounds(ReviewRounds.of(List.of(), openFindings(tile)));
        try {
            Change change = change(tile);
            ReviewRounds rounds = rounds(tile, change);
            panel.rounds(rounds)
                    .pullRequest(change.pullRequest())
                    .head(change.head())
                    .summaries(change.summaries())
                    .checks(outputs.of(tile, change))
                    .unpushed(change.unpushed())
                    .lastReviewed(change.lastReviewed());
            DiffScope scope = DiffScope.askedBy(request);
            Optional<Diff> asked = scope.of(change);
            panel.scope(asked.isPresent() ? scope : DiffScope.ALL)
                    .diff(asked.or(change::diff)
                            .map(diff -> DiffView.of(diff, rounds, number(request.queryParam("file")))));
        } catch (SluiceException e) {
            panel.problem(String.valueOf(e.getMessage()));
        }
        return Optional.of(panel.build()).filter(ReviewPanel::hasAnything);
    }

    private void file(Context request) {
        Tile tile = tracked(request);
        Change change = change(tile);
        Diff diff = diff(change, request);
        int index = number(request.pathParam("file")).orElse(Integer.MAX_VALUE);
        if (index >= diff.files().size()) {
            throw new NotFoundResponse("the change has no such file");
        }
        List<PlacedFinding> findings = PlacedFinding.among(diff, rounds(tile, change));
        renderer.render(request, "fileDiff.jte", FileView.of(diff.patch(index), PlacedFinding.in(index, findings)));
    }

    private void patch(Context request) {
        Tile tile = tracked(request);
        Diff diff = diff(change(tile), request);
        String name = tile.key().replaceAll("[^\\w-]", "") + ".patch";
        request.contentType(Dashboard.TEXT).header("Content-Disposition", "attachment; filename=\"" + name + "\"");
        diff.write(request.outputStream());
    }

    private void check(Context request) {
        Tile tile = tracked(request);
        String name = Objects.requireNonNullElse(request.queryParam("name"), "");
        renderer.render(request, "checkOutput.jte", outputs.fromForge(tile, change(tile), name));
    }

    /** A page names its diff, so that it is never given a file of another commit than the one that it shows. */
    private static Diff diff(Change change, Context request) {
        String id = request.pathParam("diff");
        return Stream.of(DiffScope.values())
                .flatMap(scope -> scope.of(change).stream())
                .filter(diff -> diff.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new ConflictResponse("the change has moved on since this page was loaded"));
    }

    private Tile tracked(Context request) {
        Tile tile = snapshots.tile(request);
        if (!tile.isTracked()) {
            throw new NotFoundResponse(tile.key() + " has no change yet");
        }
        return tile;
    }

    private Change change(Tile tile) {
        return sluice.change(tile.project(), tile.key());
    }

    private ReviewRounds rounds(Tile tile, Change change) {
        return ReviewRounds.of(change.reviews(), openFindings(tile));
    }

    private List<Finding> openFindings(Tile tile) {
        return snapshots.explain(tile).status().findings();
    }

    private static OptionalInt number(@Nullable String text) {
        return text != null && text.matches("\\d{1,9}") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
    }
}
