package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Attachment;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.util.List;
import java.util.Optional;

/**
 * What only the local board tells of a card. Its secrets are hidden before any of it is cut or escaped.
 *
 * @param comments the newest ones, oldest first
 * @param earlier how many comments came before those
 */
record LocalCard(
        String body,
        Optional<String> parent,
        List<String> subIssues,
        List<String> files,
        List<Comment> comments,
        int earlier) {
    static final int MOST_COMMENTS = 100;

    static Optional<LocalCard> read(LocalBoard board, String key, KnownSecrets secrets) {
        try {
            Card card = board.card(key);
            List<Comment> discussion = board.discussion(key);
            int earlier = Math.max(0, discussion.size() - MOST_COMMENTS);
            return Optional.of(new LocalCard(
                    secrets.redact(card.body()),
                    board.parent(key).map(Card::key),
                    card.subIssues().stream().map(Blocker::key).toList(),
                    board.attachments(key).stream()
                            .map(Attachment::name)
                            .map(secrets::redact)
                            .toList(),
                    discussion.stream()
                            .skip(earlier)
                            .map(comment -> comment.toBuilder()
                                    .text(secrets.redact(comment.text()))
                                    .build())
                            .toList(),
                    earlier));
        } catch (UsageException fromAnEarlierBoard) {
            return Optional.empty();
        }
    }
}
