package dev.sluice.runner.internal.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.runner.internal.job.JobId;
import java.util.List;
import java.util.UUID;

/** Something that a worker is asked to do. It is stored in Temporal's history, so it holds only names and ids. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
@JsonSubTypes({
    @JsonSubTypes.Type(WorkerStep.Claim.class),
    @JsonSubTypes.Type(WorkerStep.SetUp.class),
    @JsonSubTypes.Type(WorkerStep.Attend.class),
    @JsonSubTypes.Type(WorkerStep.Stop.class),
    @JsonSubTypes.Type(WorkerStep.Release.class),
    @JsonSubTypes.Type(WorkerStep.DropWorktree.class),
    @JsonSubTypes.Type(WorkerStep.Preflight.class),
    @JsonSubTypes.Type(WorkerStep.Diagnose.class)
})
public sealed interface WorkerStep {
    /** Names one attempt to place a job, or one request of another kind. */
    UUID token();

    /** Take a slot and fetch the base. The reply is {@link StepReply.Holding}, of these commits among others. */
    record Claim(UUID token, UUID engine, String project, JobId job, String key, String base, List<String> commits)
            implements WorkerStep {}

    /** Take in the parcel that was put, and check the commit out. */
    record SetUp(UUID token) implements WorkerStep {}

    /** Launch the job unless it was launched, and reply once its parcel is ready. Only a stored placement leads to this. */
    record Attend(UUID token) implements WorkerStep {}

    /** End the job, and reply once its parcel is ready. */
    record Stop(UUID token) implements WorkerStep {}

    /** End and forget the job. Unless the engine has {@code taken} its result, its commits are set aside. */
    record Release(UUID token, boolean taken) implements WorkerStep {}

    /** Remove a worktree, unless a job has it. */
    record DropWorktree(UUID token, WorkerReport.Worktree worktree) implements WorkerStep {}

    /** The reply is {@link StepReply.Findings}, with one if the preflight command failed. */
    record Preflight(UUID token, String project) implements WorkerStep {}

    /** The reply is {@link StepReply.Findings}. */
    record Diagnose(UUID token, String project) implements WorkerStep {}
}
