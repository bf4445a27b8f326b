package dev.sluice.runner.internal.temporal;

import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.wire.WorkerApi;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Lets engines reach a worker. The worker only calls out, so it needs no open port. */
public final class WorkerConnection implements AutoCloseable {
    /** Beyond each slot's job and its stop: releases, removals and checks. */
    private static final int FURTHER_STEPS = 32;
    /** A process that has just started, on a machine that builds, is no deadlock. */
    private static final Duration SLOW_START = Duration.ofSeconds(30);

    private static final Duration LAST_REPLIES = Duration.ofSeconds(2);

    private final TemporalClient server;
    private final String name;
    private final WorkerFactory factory;

    /** Calls nobody yet. */
    public WorkerConnection(TemporalExecutor settings, String worker, int slots, WorkerApi api) {
        this.server = new TemporalClient(settings, worker);
        this.name = server.nameOf(worker);
        this.factory = WorkerFactory.newInstance(server.client);
        Worker poller = factory.newWorker(
                name,
                WorkerOptions.newBuilder()
                        .setMaxConcurrentActivityExecutionSize(2 * slots + FURTHER_STEPS)
                        .setDefaultDeadlockDetectionTimeout(SLOW_START.toMillis())
                        // Temporal first offers a task to the process that had the last, which may be dead.
                        .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(1))
                        .build());
        poller.registerWorkflowImplementationTypes(StepWorkflow.class);
        poller.registerWorkflowImplementationFactory(Presence.class, () -> new Presence.At(api));
        poller.registerActivitiesImplementations(new StepActivity(api));
    }

    /**
     * Puts the worker on the engines' list, and takes steps from then on. It has to be repeated, since a server may lose the
     * list and an engine strikes off a worker that has been silent.
     *
     * @throws ServiceException if the server can't be used now
     */
    public void announce() {
        server.call(() -> {
            server.client
                    .newUntypedWorkflowStub(
                            Presence.TYPE,
                            WorkflowOptions.newBuilder()
                                    .setWorkflowId(name)
                                    .setTaskQueue(name)
                                    .setWorkflowIdConflictPolicy(
                                            WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
                                    .build())
                    .start();
            factory.start();
            return true;
        });
    }

    /** Takes the worker off the list. */
    public void leave() {
        server.terminate(name, "it has drained");
    }

    @Override
    public void close() {
        factory.shutdown();
        factory.awaitTermination(LAST_REPLIES.toMillis(), TimeUnit.MILLISECONDS);
        factory.shutdownNow();
        server.close();
    }
}
