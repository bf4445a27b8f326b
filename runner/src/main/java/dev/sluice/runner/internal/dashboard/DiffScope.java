package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Change;
import dev.sluice.runner.Diff;
import io.javalin.http.Context;
import java.util.Optional;

/** Which of a change's diffs a page shows. */
enum DiffScope {
    ALL(""),
    SINCE_REVIEW("since=review"),
    UNPUSHED("work=unpushed");

    final String query;

    DiffScope(String query) {
        this.query = query;
    }

    static DiffScope askedBy(Context request) {
        if ("unpushed".equals(request.queryParam("work"))) {
            return UNPUSHED;
        }
        return "review".equals(request.queryParam("since")) ? SINCE_REVIEW : ALL;
    }

    Optional<Diff> of(Change change) {
        return switch (this) {
            case ALL -> change.diff();
            case SINCE_REVIEW -> change.diffSinceReview();
            case UNPUSHED -> change.diffWithUnpushed();
        };
    }
}
