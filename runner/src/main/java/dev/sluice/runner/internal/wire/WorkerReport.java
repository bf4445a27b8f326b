package dev.sluice.runner.internal.wire;

import dev.sluice.runner.internal.job.JobId;
import dev.sluice.workflow.Spend;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * How a worker stands, for the engine that asked. Reports alone keep an engine correct: a step's end only makes it ask sooner.
 *
 * @param takenByOthers the slots that other engines' jobs have
 */
public record WorkerReport(
        int slots,
        int takenByOthers,
        boolean draining,
        Set<String> projects,
        List<Held> jobs,
        List<Worktree> worktrees,
        List<Output> output) {
    public enum Phase {
        CLAIMED,
        RUNNING,
        /** Its parcel is ready, and its slot is free. */
        ENDED
    }

    /**
     * A job that the worker holds.
     *
     * @param spend what it used, once it has ended
     * @param trouble why its start or its collection keeps failing
     */
    public record Held(
            UUID token,
            String project,
            JobId job,
            Phase phase,
            long parcelBytes,
            Spend spend,
            Optional<String> trouble) {}

    public record Worktree(String project, String branch) {}

    /** Whole lines without the worker's secrets, which take the place of all that the stream had from the offset on. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Output(UUID token, String stream, long offset, byte[] bytes) {}
}
