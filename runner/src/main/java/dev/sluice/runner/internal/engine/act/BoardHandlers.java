package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Card;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.DeferCard;
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.LinkPr;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Event.RequestRejected;
import java.time.Duration;
import java.util.Optional;

/** Carries out what a machine wants of the board. */
final class BoardHandlers {
    /** A move that is first tried later than this after its decision counts as having waited. */
    private static final Duration PROMPT = Duration.ofSeconds(5);

    private BoardHandlers() {}

    static void move(Attempt attempt, MoveCard move) {
        Column found = attempt.ticket().facts().card().column();
        try {
            Optional<Card> card = attempt.precedesJob ? attempt.readWhole().map(WholeCard::card) : attempt.readCard();
            if (card.isPresent() && attempt.isWanted()) {
                found = attempt.project.columns.meaning(card.get().column());
                moveFrom(found, card.get(), attempt, move);
            }
        } catch (ServiceException rejection) {
            Column stuckIn = found;
            attempt.tellWithMark((now, mark) ->
                    new MoveRejected(now, mark, move.number(), stuckIn, String.valueOf(rejection.getMessage())));
        }
    }

    static void confirm(Attempt attempt, ConfirmCard confirm) {
        try {
            Optional<Card> card = attempt.readCard();
            if (card.filter(CardText::isTooLong).isPresent()) {
                throw ServiceException.rejected(attempt.ticket().key() + " can't go on, because " + CardText.TOO_LONG);
            }
            card.ifPresent(read ->
                    attempt.tell(now -> new CardConfirmed(now, attempt.project.columns.meaning(read.column()))));
        } catch (ServiceException rejection) {
            // The machine waits for this answer, so even a rejected read is tried again.
            throw attempt.project.board.failed(rejection);
        }
    }

    static void comment(Attempt attempt, CommentOnCard comment) {
        attempt.project.board.run(board -> board.comment(
                attempt.cardId(), attempt.entry.token(), Handlers.comment(board, comment.text(), comment.detail())));
    }

    static void link(Attempt attempt, LinkPr link) {
        attempt.project.board.run(board -> board.link(attempt.cardId(), link.pullRequest()));
    }

    static void defer(Attempt attempt, DeferCard defer) {
        attempt.project.board.run(board -> board.defer(attempt.cardId()));
    }

    static void fileFollowUp(Attempt attempt, FileFollowUp followUp) {
        attempt.project.board.run(board -> board.fileFollowUp(
                attempt.cardId(),
                attempt.entry.token(),
                followUp.title(),
                Handlers.comment(board, followUp.text(), followUp.detail())));
    }

    static void closeIssue(Attempt attempt, CloseIssue close) {
        attempt.ifRejected((now, reason) -> new RequestRejected(now, RequestRejected.Awaited.CLOSE, reason));
        boolean closed = attempt.project.board.call(board -> board.close(attempt.cardId()));
        attempt.readCard()
                .ifPresent(card -> attempt.tell(now -> new CloseAnswered(now, closed && isInDone(attempt, card))));
    }

    /** Archives the card only if it is still in Done, since a person may have queued it again meanwhile. */
    static void archive(Attempt attempt, ArchiveCard archive) {
        attempt.readCard()
                .filter(card -> isInDone(attempt, card))
                .ifPresent(card -> attempt.project.board.run(board -> board.archive(card.id())));
    }

    private static void moveFrom(Column found, Card card, Attempt attempt, MoveCard move) {
        if (found != move.to() && !move.from().contains(found)) {
            boolean waited = attempt.entry.attempts() > 0
                    || attempt.entry.outage().isPresent()
                    || attempt.now().isAfter(attempt.entry.queuedAt().plus(PROMPT));
            attempt.tellWithMark((now, mark) -> new MoveSkipped(now, mark, move.number(), found, waited));
            return;
        }
        boolean foundThere = found == move.to();
        Card moved = foundThere ? card : write(attempt, move.to());
        boolean undated = card.updatedAt().isEmpty() || moved.updatedAt().isEmpty();
        attempt.tellWithMark((now, mark) -> new MoveDone(now, mark, move.number(), foundThere, undated));
        if (undated) {
            // Until a read shows this move, a person's move back can't be told from a lagging read.
            attempt.onLoop(state -> state.reread(attempt.ticket()));
        }
    }

    private static Card write(Attempt attempt, Column to) {
        try {
            Card moved =
                    attempt.project.board.call(board -> board.move(attempt.cardId(), attempt.project.columns.name(to)));
            attempt.remember(moved);
            return moved;
        } catch (RetryLater failure) {
            if (failure.timedOut()) {
                attempt.tell(now -> new MoveTimedOut(now, to));
            }
            throw failure;
        }
    }

    private static boolean isInDone(Attempt attempt, Card card) {
        return attempt.project.columns.meaning(card.column()) == Column.DONE;
    }
}
