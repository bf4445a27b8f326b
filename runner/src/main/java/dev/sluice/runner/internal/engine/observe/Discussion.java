package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Comment;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.workflow.Commenter.Timing;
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

    /** The teammates' comments that haven't been read before. */
    List<Comment> unheard(CommentsRead read) {
        Set<String> heard = Set.copyOf(read.heard());
        int earlier = pullRequest.isEmpty() ? read.earlier().map(this::indexOf).orElse(-1) : -1;
        boolean goesByTime = pullRequest.isPresent() || (read.earlier().isPresent() && earlier < 0);
        return comments.stream()
                .skip(earlier + 1L)
                .filter(comment -> comment.source() == Comment.Source.TEAMMATE && !heard.contains(name(comment)))
                .filter(comment -> !goesByTime || !isBefore(comment, read.since()))
                .toList();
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
        int asked = indexOf(question.get().id());
        boolean inEarlierThread = comments.subList(0, asked).stream()
                .anyMatch(first -> first.source() == Comment.Source.SLUICE
                        && comment.thread().equals(Optional.of(first.id())));
        return inEarlierThread || indexOf(comment.id()) < asked ? Timing.EARLY : Timing.AFTER_THE_QUESTION;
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
