package dev.sluice.port;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Where pull requests live. Sluice itself pushes the branch, with git, before it asks for one. Some later pushes come with
 * no call, so an open pull request's head must follow its branch.
 */
public interface Forge extends Service {
    /** The pull requests, in any state, whose head is this branch of the repository itself. Never a fork's. */
    List<PullRequest> onBranch(String branch);

    /**
     * Opens a pull request. If the branch already has an open one into the same base, that is returned instead, after
     * its title, body and draft status are made to match. One that the proposal {@link Proposal#updates() updates} and that
     * is no longer open is returned as it is. People's edits of the text should be kept. Sluice reads the result back with {@link #read}.
     */
    PullRequest open(Proposal proposal);

    /**
     * Reads these pull requests and no others, leaving out any that doesn't exist. Only here must checks, mergeability,
     * the merge queue, change requests and labels be filled in. Called at each poll, so it should be cheap.
     */
    List<PullRequest> read(Set<Long> numbers);

    /** Adds a comment in Markdown, unless one with this id was added before. */
    void comment(long number, UUID commentId, String text);

    /**
     * The comments in a pull request's conversation, oldest first. It may leave out all but the newest 1,000. It is called
     * when {@link PullRequest#latestComment()} changes.
     */
    default List<Comment> discussion(long number) {
        return List.of();
    }

    /** Adds a label, creating it if need be. Repeating it must be harmless. */
    default void addLabel(long number, String label) {}

    /** Removes a label, if it is there. */
    default void removeLabel(long number, String label) {}

    /**
     * What git should present to the repository over HTTP. Without it, git uses the operator's own credentials. It is
     * asked each time that git is about to reach a repository over HTTP, and never otherwise, so it may call the service to
     * renew a token. The login should last 30 minutes more, and its password belongs in {@link #secrets()}.
     *
     * @throws ServiceException if there is no login to be had. Git's work then waits, whatever the kind
     */
    default Optional<GitCredentials> gitCredentials() {
        return Optional.empty();
    }

    /**
     * Squash-merges with exactly this message, only if the pull request is still at {@code head}. It never bypasses
     * protection. Sluice reads the pull request back, so returning proves nothing. The lifecycle refuses a forge that
     * implements no way to merge.
     *
     * @throws ServiceException of kind {@code REJECTED}, if the head moved or the forge won't merge
     */
    default void merge(long number, String head, String title, String body) {
        throw new ServiceException(ServiceException.Kind.REJECTED, "this forge can't merge");
    }

    /**
     * Like {@link #merge(long, String, String, String)}, but also only if the base is still at {@code baseTip}. A forge
     * that can't promise that leaves this as it is.
     */
    default void merge(long number, String head, String baseTip, String title, String body) {
        merge(number, head, title, body);
    }

    /**
     * Proves that the credentials work, and that nothing in the repository's settings bars every merge into this base. The
     * lifecycle asks before each run, so that it pays for no work that can't land.
     *
     * @param base empty for the default branch
     * @throws ServiceException of kind {@code REJECTED}, saying what to change
     */
    default void checkMerging(Optional<String> base) {
        base.ifPresentOrElse(this::diagnose, this::diagnose);
    }

    /**
     * Puts a pull request in its base's {@link PullRequest#mergeQueue() merge queue}, only if it is still at {@code head}.
     * Repeating it must be harmless.
     *
     * @throws ServiceException of kind {@code REJECTED}, if the head moved or the queue won't take it
     */
    default void enqueue(long number, String head) {
        throw new ServiceException(ServiceException.Kind.REJECTED, "this forge has no merge queue");
    }

    /** Takes a pull request out of the merge queue, if it is there. */
    default void dequeue(long number) {}

    /**
     * Runs the failed checks of a pull request's head again. From then on, reads show those as pending or with their new
     * result. Checks that the forge can't run again, or may not, are left as they are.
     */
    default void rerunChecks(long number, String head) {}

    /** The checks on a commit of the base, by which Sluice tells the base's failure from a change's own. */
    default List<Check> baseChecks(String base, String commit) {
        return List.of();
    }

    /** Deletes a merged pull request's branch, if it is still there and still at {@code head}. */
    default void deleteBranch(String branch, String head) {}

    /** The unresolved review threads, each as plain text with its place. Only people with write access are quoted. */
    default List<String> unresolvedThreads(long number) {
        return List.of();
    }

    /** The end of what each failing check printed for this commit, by the check's name. */
    default Map<String, String> failingOutput(String commit) {
        return Map.of();
    }

    /** Like {@link #diagnose()}, for a project that names its base, whose rules may differ from the default branch's. */
    default List<String> diagnose(String base) {
        return diagnose();
    }
}
