package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.runner.internal.git.Barred;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.workflow.JobResult;
import java.util.List;
import java.util.Optional;

/** The parts of a job's result that are the same wherever it ran. */
public final class Results {
    private Results() {}

    /** Completes a result with what the branch holds now. */
    public static JobResult measured(JobResult.Builder result, Clone clone, String branch, JobFolder.Start start) {
        result.startedFrom(start.commit());
        if (start.stage().verifiesDeploy()) {
            return result.head(start.commit()).differsFromBase(false).build();
        }
        String head = clone.head(branch);
        Barred barred = clone.barred(branch);
        return result.head(head)
                .changedFiles(!head.equals(start.commit()) && clone.differ(start.commit(), head))
                .differsFromBase(clone.differsFromBase(branch))
                .protectedPaths(barred.protectedPaths())
                .objections(barred.objections())
                .build();
    }

    /** The result of a job that can't be collected: it was paid for, and its changes are only in the worktree. */
    public static JobResult uncollected(JobId job, Optional<Answer> answer, String reason) {
        return JobResult.builder()
                .number(job.number())
                .answer(failed(Failure.AGENT_ERROR, reason, answer))
                .head("")
                .differsFromBase(false)
                .addUnkept("all that job " + job.number() + " changed, since it couldn't be collected: " + reason)
                .build();
    }

    /** A failure that takes the place of an answer, and costs what that did. */
    public static Answer failed(Failure failure, String reason, Optional<Answer> paid) {
        return Answer.builder()
                .failure(failure)
                .text(reason)
                .tokens(paid.map(Answer::tokens).orElse(0L))
                .costUsd(paid.map(Answer::costUsd).orElse(0.0))
                .models(paid.map(Answer::models).orElse(List.of()))
                .build();
    }
}
