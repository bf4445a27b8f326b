package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * What the engine asks of a project's git repository. Calls are safe to repeat and may come from several threads.
 * A failure is a {@link ServiceException}: rejected if it can never succeed.
 */
public interface Branches {
    /** The name of the branch that work is merged into. Unless it is configured, the repository is asked. */
    String base();

    /**
     * Fetches, takes in whatever people have pushed to the branch, and pushes it only if its tip is still {@code commit}.
     * Never forces. A push that the check bars is rejected, naming the files. Unpushed work on commits that the base has
     * dropped is replayed, which moves the tip; a pushed branch that would bring them back is rejected.
     *
     * @return the branch's tip, which is {@code commit} exactly when it was pushed
     */
    String publish(String branch, String commit);

    /**
     * Lets what this commit of the branch holds pass every later check: protected paths, large files and files that look
     * secret. A known secret's value never passes, and neither does a later change to those files.
     */
    void approve(String branch, String commit);

    /** Whether people might give a branch this name too, and Sluice has pushed none under it yet. It only looks. */
    default boolean awaitsFirstPush(String branch) {
        return false;
    }

    /** Whether such a name has been taken, in the repository, by a branch that Sluice didn't start. It may fetch. */
    default boolean isPersons(String branch) {
        return false;
    }

    /** Removes the branch's worktree, if any. Its commits stay on the branch. */
    void dropWorktree(String branch);

    /** Removes the worktree and the clone's own copy of a branch that was merged, so that later work starts afresh. */
    void retire(String branch);

    /** Writes the patch from where the branch forked from the base to its tip, even once retired. Changes nothing. */
    void diff(String branch, OutputStream patch);

    /** The branches' changes, for people to read. */
    Diffs diffs();

    /** What merging a commit would change in the base. */
    record Change(int lines, List<String> protectedPaths) {}

    /** Fetches and measures a commit of the branch. One that would bring back what the base has dropped is rejected. */
    Change measure(String branch, String commit);

    /** Fetches the base, and returns its tip. */
    String fetchBase();

    /**
     * The newest commit of the base up to {@code baseTip} that this commit of the branch holds. If it would bring back
     * commits that the base has dropped, it is the newest of those, and with no history in common it is the commit itself.
     */
    String forkPoint(String branch, String commit, String baseTip);

    /** The commits that the base was at before this one, newest first and no more than {@code most}. */
    List<String> before(String baseCommit, int most);

    /**
     * Fetches the base, and finds the branches whose merge would bring back commits that it has dropped.
     *
     * @param heads each branch's commit
     * @return by branch, the cause and its remedy
     */
    default Map<String, String> stranded(Map<String, String> heads) {
        return Map.of();
    }

    /** How merging the base into a branch ended. With {@code conflicts}, or if someone had pushed, nothing was changed. */
    record BaseMerge(boolean merged, String head, List<String> conflicts) {}

    /**
     * Fetches, merges the base into the branch if its tip is {@code commit}, and pushes the result. A repeat finds the merge
     * that it made before, and reports it as {@code merged} again; it never takes anyone else's commit for its own.
     */
    BaseMerge mergeBase(String branch, String commit);

    /** Proves that the repository can be read and pushed to, and that the base can be checked out. Changes nothing there. */
    void checkAccess();

    /** What limits the work on this repository without stopping it, each with its remedy. */
    default List<String> warnings() {
        return List.of();
    }
}
