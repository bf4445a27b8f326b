package dev.sluice.runner;

import java.util.List;
import java.util.Optional;

/**
 * A worker, as the engine last saw it.
 *
 * @param slots how many jobs it takes at once. 0 if it has never answered
 * @param jobs this engine's jobs on it
 * @param trouble why it gets no jobs, or none of some project
 */
public record WorkerStatus(String name, State state, int slots, List<Job> jobs, Optional<String> trouble) {
    /** Whether it takes jobs. More states may be added. */
    public enum State {
        READY,
        FULL,
        /** It finishes its jobs, takes no more, and then ends. */
        DRAINING,
        /** It doesn't answer, though its jobs may be running. */
        UNREACHABLE
    }

    /** The ticket that a job is for. */
    public record Job(String project, String key) {}
}
