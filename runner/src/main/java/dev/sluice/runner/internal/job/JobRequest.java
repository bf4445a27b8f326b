package dev.sluice.runner.internal.job;

import dev.sluice.workflow.JobOrder;
import java.util.Set;

/**
 * A job to start.
 *
 * @param mergedHeads the tips of the branch's merged pull requests: a branch left at one of them is spent
 */
public record JobRequest(String branch, JobOrder order, Set<String> mergedHeads) {
    public JobId id() {
        return new JobId(branch, order.number());
    }
}
