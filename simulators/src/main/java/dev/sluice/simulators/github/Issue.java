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

    List<String> comments();

    List<Long> blockers();

    List<Edit> bodyEdits();

    List<Edit> renames();

    record Edit(String login, Instant at) {}
}
