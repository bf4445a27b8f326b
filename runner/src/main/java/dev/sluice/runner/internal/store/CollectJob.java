package dev.sluice.runner.internal.store;

import dev.sluice.workflow.Effect;

/** Fetches an ended job's result. The engine queues this itself, so that it is ordered and retried like any effect. */
public record CollectJob(int job) implements Effect {
    @Override
    public Destination destination() {
        return Destination.JOBS;
    }

    @Override
    public String summary() {
        return "collect the job's result";
    }
}
