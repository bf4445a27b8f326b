package dev.sluice.runner.simulation;

import dev.sluice.port.Comment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The comments on one card. Each person's comment has an author of its own, by whom the journal names it. */
final class Talk {
    private final List<Comment> comments = new ArrayList<>();

    void say(Instant now, Comment.Source source, String text, boolean operator) {
        String id = "comment-" + comments.size();
        comments.add(Comment.builder()
                .id(id)
                .author(id)
                .addAccounts(operator ? Team.OPERATOR : id)
                .source(source)
                .text(text)
                .createdAt(now)
                .build());
    }

    boolean post(Instant now, UUID id, Optional<String> thread, String text) {
        return own().noneMatch(comment -> comment.postedAs().equals(Optional.of(id)))
                && comments.add(Comment.builder()
                        .id(id.toString())
                        .postedAs(id)
                        .thread(thread)
                        .source(Comment.Source.SLUICE)
                        .text(text)
                        .createdAt(now)
                        .build());
    }

    List<Comment> at(Instant time) {
        return comments.stream()
                .filter(comment -> !comment.createdAt().isAfter(time))
                .toList();
    }

    Optional<Comment> latestAt(Instant time) {
        return at(time).stream().reduce((earlier, later) -> later);
    }

    Stream<Comment> own() {
        return comments.stream().filter(comment -> comment.source() == Comment.Source.SLUICE);
    }

    Stream<Comment> peoples() {
        return comments.stream().filter(comment -> comment.source() != Comment.Source.SLUICE);
    }
}
