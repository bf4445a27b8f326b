package dev.sluice.port;

import java.util.Optional;

/**
 * A host's own condition for merging, asked once Sluice's gates are all open and just before each attempt to merge. It
 * may call a service. An exception counts as a merge call that failed: the gate is asked again later, and once the
 * retries are used the pull request is held for a person.
 */
public interface MergeGate {
    /** What a hold reports. */
    String name();

    /** Empty to allow the merge; otherwise why the pull request is held for a person. */
    Optional<String> objection(Card card, PullRequest pullRequest);
}
