package dev.sluice.runner.internal.job;

import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.internal.Prose;
import java.util.Optional;

/** Words the commits that Sluice makes of what a job left in its worktree. */
record CommitMessages(Project project) {
    String of(JobOrder order) {
        String key = order.brief().key();
        Optional<String> task = order.task().map(Task::name);
        String subject = task.isEmpty() && order.stage().access() == Stage.Access.EDIT_LESSONS
                ? "Record what was learnt"
                : Prose.line(order.brief().title(), 100)
                        + task.map(" (%s)"::formatted).orElse("");
        return key + ": " + Prose.inert(subject, key);
    }
}
