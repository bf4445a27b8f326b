package dev.sluice.runner.internal.job;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Task;
import java.util.Optional;

/** Finds the commit that a job starts from, and whether it needs an agent at all. The engine does so wherever the job runs. */
public record Beginnings(Project project, Clone ownClone) {
    /** Fetches, and takes in people's pushes. The start has no directory yet. */
    public Start fetch(JobRequest request) {
        return at(
                request.order(),
                request.order().stage().verifiesDeploy()
                        ? ownClone.repository().fetch(ownClone.fetchedBase()).base()
                        : ownClone.refresh(request.branch(), request.mergedHeads()));
    }

    Start at(JobOrder order, String commit) {
        return new Start(
                order.stage(),
                order.task().map(Task::name),
                order.brief().key(),
                "",
                commit,
                new CommitMessages(project).of(order));
    }

    /** Nobody is paid to judge a branch that has no change, and nobody is shown one that may hold a secret. */
    public Optional<JobResult> withoutCall(JobRequest request, Start start) {
        JobOrder order = request.order();
        if (order.stage().verifiesDeploy()) {
            return Optional.empty();
        }
        JobResult.Builder result = JobResult.builder().number(order.number()).head(start.commit());
        if (order.needsChanges() && !ownClone.differsFromBase(request.branch())) {
            return Optional.of(result.differsFromBase(false).build());
        }
        if (!order.stage().judgesChange()) {
            return Optional.empty();
        }
        return Optional.of(ownClone.barred(request.branch()))
                .filter(barred -> !barred.isEmpty())
                .map(barred -> result.differsFromBase(ownClone.differsFromBase(request.branch()))
                        .protectedPaths(barred.protectedPaths())
                        .objections(barred.objections())
                        .build());
    }

    /** Refuses an order that these settings can't carry out. */
    public void refuseUnfit(JobOrder order) {
        if (order.stage().verifiesDeploy()) {
            refuseUnfitWatch(order);
        }
        refuseRemovedLens(order);
    }

    /** An order outlives a restart, and so may outlive its lens. No retry would mend that. */
    private void refuseRemovedLens(JobOrder order) {
        if (order.task().filter(Task::fromLens).isPresent() && !project.lenses().containsKey(order.name())) {
            throw ServiceException.rejected(
                    "the lens '" + order.name() + "' is no longer in review.lenses of project " + project.name());
        }
    }

    private void refuseUnfitWatch(JobOrder order) {
        if (project.verify().isEmpty()) {
            throw ServiceException.rejected("project " + project.name() + " has no verify command");
        }
        // A check such as grep "$SLUICE_MERGE_SHA" would pass for any release.
        if (order.mergeCommit().orElse("").isBlank()) {
            throw ServiceException.rejected("the commit that should be live isn't known");
        }
    }
}
