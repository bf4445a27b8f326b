package dev.sluice.runner.internal.engine;

import dev.sluice.port.Card;
import dev.sluice.port.Forge;
import dev.sluice.port.ServiceException;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.DeferCard;
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.WriteNote;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Event.RequestRejected;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Carries out the effects that only the lifecycle asks for, apart from the merge. */
final class LifecycleErrands {
    private LifecycleErrands() {}

    static void preflight(Trip trip, Preflight preflight) {
        Errands.unlessRejected(
                trip,
                () -> {
                    Optional<String> failure =
                            trip.site.forge.call(LifecycleErrands::refusal).or(trip.site.jobs::preflight);
                    trip.tell(now -> new PreflightEnded(now, failure));
                },
                (now, reason) -> new PreflightEnded(now, Optional.of(reason)));
    }

    static void defer(Trip trip, DeferCard defer) {
        trip.site.board.run(board -> board.defer(trip.ticket().card().id()));
    }

    static void addLabel(Trip trip, AddLabel add) {
        trip.site.forge.run(forge -> forge.addLabel(add.number(), add.label()));
    }

    static void removeLabel(Trip trip, RemoveLabel remove) {
        trip.site.forge.run(forge -> forge.removeLabel(remove.number(), remove.label()));
    }

    static void fileFollowUp(Trip trip, FileFollowUp followUp) {
        trip.site.board.run(board -> board.fileFollowUp(
                trip.ticket().card().id(),
                trip.parcel.token(),
                followUp.title(),
                Errands.comment(board, followUp.text(), followUp.detail())));
    }

    static void closeIssue(Trip trip, CloseIssue close) {
        Errands.unlessRejected(
                trip,
                () -> {
                    boolean closed = trip.site.board.call(
                            board -> board.close(trip.ticket().card().id()));
                    trip.readCard()
                            .ifPresent(card ->
                                    trip.tell(now -> new CloseAnswered(now, closed && isInDone(trip, card))));
                },
                (now, reason) -> new RequestRejected(now, "CLOSE", reason));
    }

    /** A person may have queued the ticket again while this waited. */
    static void archive(Trip trip, ArchiveCard archive) {
        trip.readCard()
                .filter(card -> isInDone(trip, card))
                .ifPresent(card -> trip.site.board.run(board -> board.archive(card.id())));
    }

    /** A folder that can't be written is reported once: trying again would hold up the ticket's later jobs. */
    static void writeNote(Trip trip, WriteNote note) {
        String key = trip.ticket().key().replace("#", "").replaceAll("[^\\p{L}\\p{N}_-]", "-");
        Path folder = trip.site.project.notes().orElseThrow().resolve(trip.site.name());
        try {
            Files.createDirectories(folder);
            Files.write(
                    folder.resolve(key + "-pr" + note.number() + ".md"),
                    note.text().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new ServiceException(ServiceException.Kind.REJECTED, e.toString(), e);
        }
    }

    /** Here a refused login is an answer, not an outage. */
    private static Optional<String> refusal(Forge forge) {
        try {
            forge.diagnose();
            return Optional.empty();
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.UNAUTHORIZED) {
                throw e;
            }
            return Optional.of("the forge refuses Sluice's credentials: " + e.getMessage());
        }
    }

    private static boolean isInDone(Trip trip, Card card) {
        return trip.site.columns.meaning(card.column()) == Column.DONE;
    }
}
