package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Comment;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.workflow.Commenter.Timing;
import dev.sluice.workflow.internal.CommentOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * The comments in one place, oldest first. Their order is trusted over their times wherever it can be, since a service's
 * clock is coarse and isn't this machine's.
 *
 * @param pullRequest empty for the card
 * @param onCard the card's comments, among which Sluice's question stands
 */
public record Discussion(OptionalLong pullRequest, List<Comment> comments, List<Comment> onCard) {
    public static Discussion ofCard(List<Comment> comments) {
        return new Discussion(OptionalLong.empty(), comments, comments);
    }

    public boolean has(String comment) {
        return indexOf(comment) >= 0;
    }

    public boolean hasUnheardOrder(CommentsRead read) {
        return unheard(read).stream()
                .anyMatch(comment -> CommentOrder.parse(comment.text()).isPresent());
    }

    /** A stranger's comment is among them if it would be an order, so that it isn't one once they have joined the team. */
    List<Comment> unheard(CommentsRead read) {
        Set<String> heard = Set.copyOf(read.heard());
        return comments.stream()
                .filter(comment -> !heard.contains(name(comment)))
                .filter(comment -> switch (comment.source()) {
                    case SLUICE -> false;
                    case TEAMMATE -> true;
                    case STRANGER ->
                        comment.thread().isPresent()
                                || CommentOrder.parse(comment.text()).isPresent();
                })
                .toList();
    }

    /** Whether it replies in the thread of this question, or of something that Sluice said before. */
    boolean repliesToSluice(Comment comment, Comment question) {
        return comment.thread().equals(Optional.of(question.id())) || isInEarlierThread(comment, question);
    }

    /** A board and a forge may give two comments the same id. */
    String name(Comment comment) {
        return pullRequest.isPresent() ? "pr " + comment.id() : comment.id();
    }

    boolean hasOwn(UUID id) {
        return own(comments, id).isPresent();
    }

    Optional<Comment> question(UUID id) {
        return own(onCard, id);
    }

    /** @param since when the ticket came to its state */
    Timing timing(Comment comment, Optional<Comment> question, Instant since) {
        if (question.isEmpty()) {
            return isBefore(comment, since) ? Timing.EARLY : Timing.IN_THIS_STATE;
        }
        Instant askedAt = question.get().createdAt();
        if (pullRequest.isPresent()) {
            return comment.createdAt().isAfter(askedAt)
                    ? Timing.AFTER_THE_QUESTION
                    : isBefore(comment, askedAt) ? Timing.EARLY : Timing.IN_THIS_STATE;
        }
        return isInEarlierThread(comment, question.get())
                        || indexOf(comment.id()) < indexOf(question.get().id())
                ? Timing.EARLY
                : Timing.AFTER_THE_QUESTION;
    }

    private boolean isInEarlierThread(Comment comment, Comment question) {
        return onCard.stream()
                .takeWhile(first -> !first.equals(question))
                .anyMatch(first -> first.source() == Comment.Source.SLUICE
                        && comment.thread().equals(Optional.of(first.id())));
    }

    private int indexOf(String comment) {
        return IntStream.range(0, comments.size())
                .filter(i -> comments.get(i).id().equals(comment))
                .findFirst()
                .orElse(-1);
    }

    private static Optional<Comment> own(List<Comment> comments, UUID id) {
        return comments.stream()
                .filter(comment -> comment.source() == Comment.Source.SLUICE
                        && comment.postedAs().equals(Optional.of(id)))
                .findFirst();
    }

    private static boolean isBefore(Comment comment, Instant time) {
        return comment.createdAt().isBefore(time.truncatedTo(ChronoUnit.SECONDS));
    }
}
