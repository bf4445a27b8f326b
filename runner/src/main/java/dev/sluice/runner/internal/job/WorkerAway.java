package dev.sluice.runner.internal.job;

/** A call needs a worker that doesn't answer now. That is reported as the workers' outage, so the call only waits. */
public final class WorkerAway extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WorkerAway(String message) {
        super(message, null, false, false);
    }
}
