package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Board;
import dev.sluice.port.Comment;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.observe.Discussion;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.workflow.Effect.AcknowledgeOnCard;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.ExplainOnCard;
import dev.sluice.workflow.Effect.ReadCardComments;
import dev.sluice.workflow.Effect.ReadPrComments;
import dev.sluice.workflow.Phase;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** Carries on the conversation with the people on a card or a pull request. */
final class CommentHandlers {
    /** How often comments are read again at once, if they lack the one that was said to be the newest. */
    private static final int REREADS = 3;

    private CommentHandlers() {}

    static void ask(Attempt attempt, AskOnCard ask) {
        attempt.project.board.run(board -> board.comment(
                attempt.cardId(),
                attempt.entry.token(),
                Handlers.comment(board, ask.text() + threadHint(attempt, board), ask.detail())));
    }

    static void explain(Attempt attempt, ExplainOnCard explain) {
        attempt.project.board.run(board -> board.comment(attempt.cardId(), attempt.entry.token(), explain.text()));
    }

    static void acknowledge(Attempt attempt, AcknowledgeOnCard acknowledge) {
        attempt.project.board.run(board ->
                board.reply(attempt.cardId(), acknowledge.thread(), attempt.entry.token(), acknowledge.text()));
    }

    static void readCard(Attempt attempt, ReadCardComments read) {
        List<Comment> comments;
        try {
            comments = onCard(attempt);
        } catch (ServiceException rejection) {
            if (OrdersFirst.hearFromWholeCard(attempt)) {
                throw rejection;
            }
            return;
        }
        Discussion discussion = Discussion.ofCard(comments);
        take(attempt, discussion, read.latest(), known -> known.withLatest(Optional.empty()));
        if (!discussion.has(read.latest())) {
            OrdersFirst.hearFromWholeCard(attempt);
        }
    }

    static void readPullRequest(Attempt attempt, ReadPrComments read) {
        List<Comment> comments = attempt.project.forge.call(forge -> forge.discussion(read.number()));
        List<Comment> onCard = attempt.ticket().facts().escalation().isPresent() ? onCard(attempt) : List.of();
        take(
                attempt,
                new Discussion(OptionalLong.of(read.number()), comments, onCard),
                read.latest(),
                known -> known.withLatestOnPr(Optional.empty()));
    }

    /**
     * The newest comment is missing if it was deleted, or if the read lags.
     *
     * @param unread leaves it to the next look at the card or the pull request
     */
    private static void take(
            Attempt attempt, Discussion discussion, String latest, UnaryOperator<CommentsRead> unread) {
        attempt.hear(discussion);
        if (discussion.has(latest)) {
            return;
        }
        if (attempt.entry.attempts() < REREADS) {
            throw RetryLater.because("the newest comment isn't listed yet");
        }
        attempt.onLoop(state -> state.comments.save(
                attempt.ticket(), unread.apply(attempt.ticket().commentsRead())));
    }

    private static List<Comment> onCard(Attempt attempt) {
        return attempt.project.board.call(board -> board.discussion(attempt.cardId()));
    }

    private static String threadHint(Attempt attempt, Board board) {
        return board.hasThreads() && attempt.ticket().position().phase() == Phase.FAILED
                ? "\n\nAny reply in this thread counts as `/sluice reply`."
                : "";
    }
}
