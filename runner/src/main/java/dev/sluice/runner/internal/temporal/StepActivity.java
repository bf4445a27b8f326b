package dev.sluice.runner.internal.temporal;

import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerStep;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.common.converter.EncodedValues;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Waits for the worker's reply to a step. The work runs elsewhere, so it goes on when a heartbeat fails, as each does
 * while the server is down. The next attempt then finds it under way or done.
 */
record StepActivity(WorkerApi api) implements DynamicActivity {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    @Override
    public StepReply execute(EncodedValues arguments) {
        CompletableFuture<StepReply> reply = api.begin(arguments.get(0, WorkerStep.class));
        while (true) {
            try {
                return reply.get(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                Activity.getExecutionContext().heartbeat(null);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Activity.wrap(e);
            } catch (ExecutionException e) {
                throw Activity.wrap(e);
            }
        }
    }
}
