package dev.sluice.runner.internal.dashboard;

import static dev.sluice.runner.internal.dashboard.Forms.done;
import static dev.sluice.runner.internal.dashboard.Forms.field;

import dev.sluice.Sluice;
import dev.sluice.port.Card;
import dev.sluice.runner.CardEdit;
import io.javalin.http.Context;
import java.util.Optional;

/** Adds and moves the local board's cards. */
record CardActions(Sluice sluice, Snapshots snapshots) {
    void add(Context request) {
        CardEdit edit = CardEdit.builder()
                .title(field(request, "title"))
                .body(field(request, "body"))
                .column(Optional.of(field(request, "column")).filter(name -> !name.isBlank()))
                .build();
        Card card = sluice.localBoard(request.pathParam("project")).add(edit);
        done(request, snapshots, "/", "Added " + card.key() + " to " + card.column() + ".");
    }

    String move(Context request) {
        String key = request.pathParam("key");
        return "Moved " + key + " to "
                + sluice.localBoard(request.pathParam("project"))
                        .move(key, field(request, "column"))
                        .column() + ".";
    }
}
