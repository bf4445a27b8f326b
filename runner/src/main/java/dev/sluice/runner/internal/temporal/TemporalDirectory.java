package dev.sluice.runner.internal.temporal;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerDirectory;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerStep;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An engine's way to its workers. It only calls out: no workflow or activity runs in the engine. */
public final class TemporalDirectory implements WorkerDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(TemporalDirectory.class);

    private final TemporalClient server;

    private TemporalDirectory(TemporalClient server) {
        this.server = server;
    }

    public static WorkerDirectory connect(TemporalExecutor settings) {
        return new TemporalDirectory(new TemporalClient(settings, "sluice-engine"));
    }

    @Override
    public Set<String> workers() {
        String prefix = server.nameOf("");
        return server.call(() -> server.client
                .listExecutions("WorkflowType = '" + Presence.TYPE + "' AND ExecutionStatus = 'Running'")
                .map(found -> found.getExecution().getWorkflowId())
                .filter(id -> id.startsWith(prefix))
                .map(id -> id.substring(prefix.length()))
                .collect(Collectors.toSet()));
    }

    @Override
    public WorkerApi api(String worker) {
        return new RemoteWorker(server, server.nameOf(worker));
    }

    @Override
    public void forget(String worker) {
        server.terminate(server.nameOf(worker), "it has stopped answering");
    }

    @Override
    public void close() {
        server.close();
    }

    private record RemoteWorker(TemporalClient server, String name) implements WorkerApi {
        @Override
        public WorkerReport report(Inquiry inquiry) {
            return server.call(() -> presence().report(inquiry));
        }

        @Override
        public void put(UUID token, long offset, byte[] piece) {
            server.call(() -> presence().put(token, offset, piece));
        }

        @Override
        public byte[] get(UUID token, long offset) {
            return server.call(() -> presence().get(token, offset));
        }

        /** A stub keeps to the run that it first met, and a worker that was forgotten starts another. */
        private Presence presence() {
            return server.client.newWorkflowStub(Presence.class, name);
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the callback.
        public CompletableFuture<StepReply> begin(WorkerStep step) {
            WorkflowStub workflow = server.client.newUntypedWorkflowStub(
                    "Sluice" + step.getClass().getSimpleName(),
                    WorkflowOptions.newBuilder()
                            .setWorkflowId(server.nameOf(step))
                            .setTaskQueue(name)
                            .setWorkflowIdConflictPolicy(
                                    WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
                            .setWorkflowExecutionTimeout(StepWorkflow.longest(step))
                            .build());
            server.call(() -> workflow.start(step));
            CompletableFuture<StepReply> reply = workflow.getResultAsync(StepReply.class);
            reply.whenComplete((result, failure) -> {
                if (reply.isCancelled()) {
                    abandon(step);
                }
            });
            return reply;
        }

        @Override
        public void withdraw(WorkerStep step) {
            server.terminate(server.nameOf(step), "the engine no longer waits for it");
        }

        private void abandon(WorkerStep step) {
            try {
                withdraw(step);
            } catch (ServiceException e) {
                // Should the step still arrive, the worker's next report shows what has to be undone.
                LOG.debug("{} couldn't be withdrawn", step, e);
            }
        }
    }
}
