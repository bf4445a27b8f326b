package dev.sluice.runner;

import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import java.util.List;
import java.util.Optional;

/** The pull requests in the state folder, as a person uses them. Hosts use this interface but don't implement it. */
public interface LocalForge {
    /**
     * Squash-merges a pull request into its base in the project's repository, and deletes its branch there. Merging one
     * that is already merged changes nothing. With a check command it waits for the check, which runs on the merged result
     * if the base has moved. An interrupt ends that wait.
     *
     * @throws MergeRefusedException having changed nothing, if its head is unreviewed, failed its review or its check, or is
     *     being reworked, or if its card's text has changed since the review
     * @throws SluiceException having changed nothing, if it is closed, conflicts, or would overwrite a person's changes
     */
    default PullRequest merge(long number) {
        return merge(number, MergeOptions.builder().build());
    }

    /** Like {@link #merge(long)}, but it can be forced, and can report its progress. */
    PullRequest merge(long number, MergeOptions options);

    /** Why an unforced merge would be refused, as far as is known without calling a service or running the check. */
    Optional<String> objectionToMerge(long number);

    /** The end of what the check command has printed for a pull request's head, for up to 14 days after that has ended. */
    Optional<String> checkOutput(String head);

    /** Closes a pull request without merging it, and keeps its branch. */
    PullRequest close(long number);

    /** The title, body and draft status as last proposed. */
    Proposal proposal(long number);

    /** What Sluice has written on a pull request, oldest first. */
    List<String> comments(long number);
}
