package dev.sluice.workflow;

import java.time.Instant;
import java.util.Optional;

/** A ticket's place in the queues that its project takes one at a time. A deferred ticket sorts last. */
public record Standing(Role role, Optional<Instant> deferredAt) {
    public static final Standing PLAIN = new Standing(Role.NONE, Optional.empty());

    /** What the ticket wants of the scheduler, or keeps others from. */
    public enum Role {
        NONE,
        WANTS_VETTING,
        /** It has been selected, and its planner isn't running yet. */
        IN_VETTING,
        WANTS_MERGE,
        /** It was brought up to date for its turn to merge, and keeps that while its checks run. */
        KEEPS_TURN,
        MERGING,
        DEPLOYING,
        DEPLOY_FAILED;

        /** Whether a ticket in this role may be offered the turn to merge. */
        public boolean isInLine() {
            return this == WANTS_MERGE || this == KEEPS_TURN;
        }
    }
}
