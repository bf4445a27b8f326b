package dev.sluice.simulators.github;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.immutables.value.Value;

/** What issues and pull requests have in common. As on GitHub, they share one series of numbers. */
@Value.Immutable
interface Issue {
    long number();

    String repository();

    String title();

    String body();

    Instant createdAt();

    Instant updatedAt();

    /** GitHub's state reason. Empty while it is open. */
    Optional<String> closedAs();

    Set<String> labels();

    List<Comment> comments();

    List<Long> subIssues();

    List<Long> blockers();

    List<Edit> bodyEdits();

    List<Edit> renames();

    default List<String> commentTexts() {
        return comments().stream().map(Comment::body).toList();
    }

    record Comment(
            String id, String login, String body, Instant createdAt, Optional<Instant> editedAt, boolean hidden) {}

    record Edit(String login, Instant at) {}
}
