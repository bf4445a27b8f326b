package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import java.util.Optional;

/**
 * What a project's job folders and clone know of whose work a branch holds, whatever the database says. The defaults suit
 * jobs that can't outlast the database.
 */
public interface JobRecords {
    /**
     * Finds out whose work the claimed branch holds. It changes nothing, but may fetch.
     */
    default Claim.Authorship examine(Claim claim) {
        return Claim.Authorship.OWN;
    }

    /** Records the branch and the job as the claimant's, and sets aside the later jobs that it doesn't know. */
    default void bind(Claim claim) {}

    /** Starts another branch where the claimed one stood after the ticket's last recorded job. */
    default void branchOff(Claim claim, String branch) {}

    /** Where else the card's work may lie. Empty once the ticket is under way on its branch. It may fetch. */
    default Optional<Whereabouts> whereabouts(Claim claim) {
        return Optional.empty();
    }

    /** Notes whether people may use the claimed name too, and tells whether one has taken it first. It may fetch. */
    default boolean isTakenByPerson(Claim claim) {
        return false;
    }

    /** Takes a branch's unpushed work and its jobs, none of which is running, to another name. */
    default void move(String branch, String other) {}

    /** The base's template for a pull request with this title, as last fetched. */
    default Optional<String> pullRequestTemplate(String title) {
        return Optional.empty();
    }

    /** Whether jobs are recorded for the card, whatever the database knows. It only looks. */
    default boolean ranFor(Card card) {
        return false;
    }

    /** Whether the card's branch is recorded as another card's. It only looks. */
    default boolean isAnothers(Card card) {
        return false;
    }
}
