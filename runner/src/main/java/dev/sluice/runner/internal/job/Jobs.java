package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import dev.sluice.workflow.JobResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Runs one project's jobs, here or on workers. Every call is safe to repeat, in this process or a later one. Any may block,
 * so the engine's thread makes none. Calls for one branch come one at a time, except for those that only look. A failure
 * is a {@link ServiceException}: rejected if it can never succeed.
 */
public interface Jobs extends AutoCloseable {
    /**
     * Fetches, readies the worktree and launches the agent, unless this job was launched before.
     *
     * @param wanted asked all through the hooks and again before the launch. Once false, the job ends with no agent called
     * @return false if there was no room for the job, which has then cost nothing
     */
    boolean start(JobRequest request, BooleanSupplier wanted);

    /** Whether the job has got as far as a hook or an answer, so that it has to be ended and collected. It only looks. */
    boolean wasLaunched(JobId job);

    /** Whether a started job has finished or vanished. It only looks, and is cheap enough to ask several times a second. */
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

    /** The worker that has the job, unless it runs on this machine. It only looks. */
    default Optional<String> worker(JobId job) {
        return Optional.empty();
    }

    /** Tries the sandbox and the agent wherever jobs run, and changes nothing. */
    default List<Diagnosis> diagnose() {
        return List.of();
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
