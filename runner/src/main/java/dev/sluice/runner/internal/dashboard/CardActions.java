package dev.sluice.runner.internal.dashboard;

import static dev.sluice.runner.internal.dashboard.Forms.done;
import static dev.sluice.runner.internal.dashboard.Forms.field;

import dev.sluice.Sluice;
import dev.sluice.port.Card;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.MovePreview;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import io.javalin.http.Context;
import java.util.Optional;

/** Adds and moves the local board's cards. */
record CardActions(Sluice sluice, Snapshots snapshots) {
    void add(Context request) {
        CardEdit edit = CardEdit.builder()
                .title(field(request, "title"))
                .body(field(request, "body"))
                .column(Optional.of(field(request, "column")).filter(name -> !name.isBlank()))
                .priority(Priority.parse(field(request, "priority")).number)
                .build();
        Card card = sluice.localBoard(request.pathParam("project")).add(edit);
        done(request, snapshots, "/", "Added " + card.key() + " to " + card.column() + ".");
    }

    /** Refuses a move that Sluice would only undo, and says what follows from any other. */
    String move(Context request) {
        String project = request.pathParam("project");
        LocalBoard board = sluice.localBoard(project);
        Card card = board.card(request.pathParam("key"));
        String column = field(request, "column").strip();
        if (column.equalsIgnoreCase(card.column())) {
            return card.key() + " is in " + card.column() + " already.";
        }
        MovePreview preview = board.columns().stream()
                .filter(column::equalsIgnoreCase)
                .findFirst()
                .flatMap(name -> preview(project, card.key(), name))
                .orElse(new MovePreview(MovePreview.Outcome.TAKEN, ""));
        if (preview.outcome() == MovePreview.Outcome.PUT_BACK) {
            throw new SluiceException(card.key() + " stays in " + card.column() + ". " + preview.text());
        }
        String moved =
                "Moved " + card.key() + " to " + board.move(card.key(), column).column() + ".";
        return (moved + " " + preview.text()).strip();
    }

    private Optional<MovePreview> preview(String project, String key, String column) {
        try {
            return Optional.of(sluice.previewMove(project, key, column));
        } catch (UsageException notATicketYet) {
            return Optional.empty();
        }
    }
}
