package dev.sluice.port;

/**
 * A coding agent that runs inside the host's process, on a thread of its own for each job. It is interrupted at the
 * deadline, and when its job is stopped. Unlike an agent program it ends with the process, and its job is then retried.
 */
@FunctionalInterface
public interface Agent {
    /** Does one stage's work in the assignment's worktree. An exception counts as {@link Failure#AGENT_ERROR}. */
    Answer run(Assignment assignment) throws Exception;
}
