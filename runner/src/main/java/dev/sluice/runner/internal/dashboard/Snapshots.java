package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.Trouble;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shares one snapshot among all requests, since loading one reads every ticket. */
final class Snapshots {
    /** Other processes and the passing of time change things unannounced. */
    private static final Duration LONGEST_LIFE = Duration.ofSeconds(2);

    /** However busy the engine is, loading rests this many times as long as it works. */
    private static final int REST_FACTOR = 4;

    private final Sluice sluice;
    private final List<Layout> layouts;
    private final Activity activity;
    private final Map<Tile, Explanation> explanations = new HashMap<>();
    private Overview latest = Overview.EMPTY;
    private boolean expired = true;
    private long loadedAt;
    private long loadTook;

    Snapshots(Sluice sluice, List<Layout> layouts, Activity activity) {
        this.sluice = sluice;
        this.layouts = layouts;
        this.activity = activity;
    }

    /** The same object for as long as nothing differs. */
    synchronized Overview current() {
        long start = System.nanoTime();
        long changes = activity.changes();
        long age = start - loadedAt;
        boolean outdated = changes != latest.changes() || age > LONGEST_LIFE.toNanos();
        if (expired || (outdated && age > Math.min(REST_FACTOR * loadTook, LONGEST_LIFE.toNanos()))) {
            Overview loaded = Overview.load(sluice, layouts, changes);
            loadedAt = System.nanoTime();
            loadTook = loadedAt - start;
            expired = false;
            if (!loaded.equals(latest)) {
                latest = loaded;
                explanations.clear();
            }
        }
        return latest;
    }

    Frame frame() {
        Overview now = current();
        // A board that refuses its token may have shown no ticket to count.
        long needingPerson = Math.max(
                now.tiles().stream().filter(View.Group.PERSON::has).count(),
                now.troubles().stream().filter(Trouble::needsPerson).count());
        return new Frame(activity.clock.instant(), now.paused(), now.fault(), now.troubles(), needingPerson);
    }

    /** The card that a request's path names. */
    Tile tile(Context request) {
        String project = request.pathParam("project");
        String key = request.pathParam("key");
        return current()
                .find(project, key)
                .orElseThrow(() -> new NotFoundResponse("project " + project + " has no ticket " + key));
    }

    /** Has the next request load anew, so that whoever has just written sees the result. */
    synchronized void expire() {
        expired = true;
    }

    /** Explaining reads every ticket too, and a page that follows a log asks again and again. */
    synchronized Explanation explain(Tile tile) {
        return explanations.computeIfAbsent(tile, any -> sluice.explain(tile.project(), tile.key()));
    }
}
