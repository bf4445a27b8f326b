package dev.sluice.simulators.github;

import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** What a pull request has beyond its {@link Issue}. */
@Value.Immutable
interface Pull {
    long number();

    String branch();

    String base();

    String head();

    boolean draft();

    boolean fromFork();

    Optional<String> mergeCommit();

    List<Review> reviews();

    List<Discussion> threads();

    record Review(String id, String author, String state, String body) {}

    record Discussion(String id, String path, int line, boolean resolved, List<Review> comments) {}
}
