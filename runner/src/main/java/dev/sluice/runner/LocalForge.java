package dev.sluice.runner;

import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import java.util.List;

/** The pull requests in the state folder, as a person uses them. Hosts use this interface but don't implement it. */
public interface LocalForge {
    /**
     * Squash-merges a pull request into its base in the project's repository, and deletes its branch there. Merging one
     * that is already merged changes nothing.
     *
     * @throws SluiceException having changed nothing, if it is closed, conflicts, or would overwrite a person's changes
     */
    PullRequest merge(long number);

    /** Like {@link #merge(long)}, but also refuses if the pull request's head is no longer this commit. */
    PullRequest merge(long number, String head);

    /** Closes a pull request without merging it, and keeps its branch. */
    PullRequest close(long number);

    /** The title, body and draft status as last proposed. */
    Proposal proposal(long number);

    /** What Sluice has written on a pull request, oldest first. */
    List<String> comments(long number);
}
