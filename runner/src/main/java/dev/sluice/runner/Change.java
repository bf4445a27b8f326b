package dev.sluice.runner;

import dev.sluice.port.Check;
import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A ticket's work as a reviewer needs it, as it stood when it was asked for, and without known secrets. Reading it fetches
 * nothing and takes none of the engine's locks on git. Hosts use this interface but don't implement it.
 */
public interface Change {
    /** What the author said of the work that ended at a commit, in full. */
    record Summary(int job, Instant at, String commit, String text) {}

    /** What a reviewer said of a commit, or a refuter of one finding. {@code task} is the job's name. */
    record Review(
            int job, String task, Instant at, String commit, Verdict verdict, String text, List<Finding> findings) {}

    /** Empty before one opens, and once the ticket has gone on to new work after its merge or its closing. */
    Optional<PullRequest> pullRequest();

    /** The commit that a merge would take: the pull request's head, or without one the branch's tip. */
    Optional<String> head();

    /** The branch's tip, if it has work that the open pull request lacks. */
    Optional<String> unpushed();

    /** Oldest first. Like the reviews, they leave out what an earlier pull request merged. */
    List<Summary> summaries();

    /** Oldest first. */
    List<Review> reviews();

    /**
     * What the head changes in the base. Empty without a head, and while Sluice has yet to fetch that commit.
     *
     * @throws SluiceException if git fails or takes too long
     */
    Optional<Diff> diff();

    /** The last commit before the head that was reviewed. */
    Optional<String> lastReviewed();

    /** What the head changes since {@link #lastReviewed()}, without what merges of the base brought. It fails like {@link #diff()}. */
    Optional<Diff> diffSinceReview();

    /** What {@link #unpushed()} changes in the base, as a person must read it to approve it. It fails like {@link #diff()}. */
    Optional<Diff> diffWithUnpushed();

    /** The pull request's checks as last seen, even once it is merged. */
    List<Check> checks();

    /**
     * The end of what the failing ones printed, by name. Each use of this calls the forge.
     *
     * @throws SluiceException if that call fails
     */
    Map<String, String> failingOutput();
}
