package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Card;
import dev.sluice.port.ServiceException;
import dev.sluice.workflow.JobResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One project's jobs. Every call is safe to repeat, in this process or a later one. Calls for one branch come one at a
 * time, except for those that only look. A failure is a {@link ServiceException}: rejected if it can never succeed.
 */
public interface Jobs extends AutoCloseable {
    /**
     * Finds out whose work the claimed branch holds. It changes nothing, but may fetch. Jobs that can't outlast the database
     * need neither this nor the next six.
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

    /**
     * Fetches, readies the worktree and launches the agent, unless this job was launched before.
     *
     * @param wanted asked all through the hooks and again before the launch. Once false, the job ends with no agent called
     */
    void start(JobRequest request, BooleanSupplier wanted);

    /** Whether a started job has finished or vanished. It only looks, and is cheap enough to ask ten times a second. */
    boolean hasEnded(JobId job);

    /** Ends whatever the job left running, commits or discards its changes, and returns its result. */
    JobResult collect(JobId job);

    /** Ends the job's whole process tree and waits for that. Work that it may keep is committed. It need not exist. */
    void stop(JobId job);

    /** What the job's agent answered, once that has been read. It only looks. */
    Optional<Answer> answer(JobId job);

    /** The files that the job's output goes to. It only looks. */
    List<Path> logs(JobId job);

    /** The file that holds the job's answer, once it is collected. It only looks. */
    default Optional<Path> answerFile(JobId job) {
        return Optional.empty();
    }

    /** Runs the project's preflight command, if it has one, and returns why it failed. */
    Optional<String> preflight();

    /** Runs the hook that precedes it, then removes the branch's worktree. A {@code merged} branch is retired too. */
    void dropWorktree(String branch, boolean merged);

    /** Deletes an ended job's folder. */
    void forget(JobId job);

    /** Interrupts agents that run in this process. Agent programs live on. */
    @Override
    void close();
}
