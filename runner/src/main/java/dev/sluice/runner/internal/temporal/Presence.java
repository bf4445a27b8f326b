package dev.sluice.runner.internal.temporal;

import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerReport;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.UUID;

/**
 * The workflow that stands for a running worker. Engines find workers by listing these. Its queries carry all prompts, code
 * and output, because a query is the one message that Temporal doesn't store. None of them changes the workflow.
 */
@WorkflowInterface
public interface Presence {
    String TYPE = "SluiceWorker";

    @WorkflowMethod(name = TYPE)
    void stay();

    @QueryMethod
    WorkerReport report(Inquiry inquiry);

    @QueryMethod
    boolean put(UUID token, long offset, byte[] piece);

    @QueryMethod
    byte[] get(UUID token, long offset);

    /** Passes each query on to the worker. */
    record At(WorkerApi api) implements Presence {
        @Override
        public void stay() {
            Workflow.await(() -> false);
        }

        @Override
        public WorkerReport report(Inquiry inquiry) {
            return api.report(inquiry);
        }

        @Override
        public boolean put(UUID token, long offset, byte[] piece) {
            api.put(token, offset, piece);
            return true;
        }

        @Override
        public byte[] get(UUID token, long offset) {
            return api.get(token, offset);
        }
    }
}
