package dev.sluice.runner.internal.temporal;

import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerStep;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.common.converter.EncodedValues;
import io.temporal.workflow.DynamicWorkflow;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Takes one {@link WorkerStep} to a worker, as an activity that is tried until the worker replies. Its type is the step's name. */
public final class StepWorkflow implements DynamicWorkflow {
    /** The engine waits for these steps, so one that a restart has cut off is soon sent again. */
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(8);
    /** A report shows a job's end too, so this wait can be cheap. */
    private static final Duration HEARTBEAT_TIMEOUT_OF_A_JOB = Duration.ofMinutes(1);

    /** After this, the engine sends a step again if it still wants it. */
    static Duration longest(WorkerStep step) {
        return step instanceof WorkerStep.Attend ? Duration.ofDays(1) : Duration.ofHours(2);
    }

    @Override
    public StepReply execute(EncodedValues arguments) {
        WorkerStep step = arguments.get(0, WorkerStep.class);
        ActivityOptions options = ActivityOptions.newBuilder()
                .setStartToCloseTimeout(longest(step))
                .setHeartbeatTimeout(step instanceof WorkerStep.Attend ? HEARTBEAT_TIMEOUT_OF_A_JOB : HEARTBEAT_TIMEOUT)
                .setRetryOptions(RetryOptions.newBuilder()
                        .setMaximumInterval(HEARTBEAT_TIMEOUT)
                        .build())
                .build();
        return Workflow.newUntypedActivityStub(options).execute(step.getClass().getSimpleName(), StepReply.class, step);
    }
}
