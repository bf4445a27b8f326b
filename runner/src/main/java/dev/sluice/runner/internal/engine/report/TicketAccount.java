package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.internal.store.Rows.JobRow;
import java.util.List;
import java.util.Optional;

/**
 * One ticket's part in a period.
 *
 * @param jobs those that ended in the period or still run
 * @param passedFirstReview present if its first round of reviews ended in the period
 */
record TicketAccount(
        String project,
        String key,
        String title,
        List<JobRow> jobs,
        Optional<Ending> ending,
        Optional<Boolean> passedFirstReview) {
    boolean isEmpty() {
        return jobs.isEmpty() && ending.isEmpty();
    }
}
