package dev.sluice.runner.internal.wire;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One worker, as the engine reaches it. Every call is safe to repeat, and fails with a {@link dev.sluice.port.ServiceException}.
 * Only a {@link WorkerStep} and its {@link StepReply} are stored on the way. Prompts, code and output travel by the other calls.
 */
public interface WorkerApi {
    /** The most bytes of a parcel or of output in one message. Temporal refuses one of 2 MB. */
    int PIECE = 1 << 20;

    WorkerReport report(Inquiry inquiry);

    /** Takes a piece of the parcel with a claimed job's {@link WorkOrder}. */
    void put(UUID token, long offset, byte[] piece);

    /** Gives a piece of the parcel with an ended job's {@link JobEnding}. */
    byte[] get(UUID token, long offset);

    /** Cancelling the future withdraws a step that hasn't reached the worker. It ends no job. */
    CompletableFuture<StepReply> begin(WorkerStep step);

    /** Withdraws a step that is on its way, even if an earlier process began it. */
    default void withdraw(WorkerStep step) {}
}
