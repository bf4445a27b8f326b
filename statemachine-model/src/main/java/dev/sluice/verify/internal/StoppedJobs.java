package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_AGENT;
import static dev.sluice.verify.internal.Actors.ENGINE;
import static dev.sluice.verify.internal.JobActions.LOST;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Phase;

/** What a job that was stopped turns out to have used and left. */
final class StoppedJobs {
    private StoppedJobs() {}

    /** A stopped job's result comes before anything else is done for the ticket's jobs, and the search takes it at once. */
    static void end(ActionList<?, ?> moment, JobOrder order) {
        World after = moment.world.with(world -> world.stopped = null);
        moment.unseen(ENGINE, "ends the stopped job", world -> world.stopped = null);
        // A ticket that a person has started again has a new budget already.
        if (moment.allows(Trouble.LIMITS)
                && moment.phase() != Phase.QUEUED
                && order.number() > moment.facts.jobsBeforeBudget()) {
            moment.send(
                    BAD_AGENT,
                    "the stopped job used up the budget",
                    new JobEnded(moment.now, costly(order.number(), after)),
                    after.with(world -> world.budgetSpent = true));
        }
        if (moment.allows(Trouble.VERDICTS) && order.stage() == Stage.DEVELOP) {
            JobResult unkept =
                    result(order.number(), LOST, after).addUnkept("lib").build();
            moment.send(
                    BAD_AGENT,
                    "the stopped job left work in no commit",
                    new JobEnded(moment.now, unkept),
                    after.with(world -> world.unkept = true));
        }
    }

    static JobResult costly(int job, World world) {
        return result(job, LOST.toBuilder().tokens(JobActions.BUDGET).build(), world)
                .build();
    }

    /** The result of a job that is no longer the current one. */
    static JobResult.Builder result(int job, Answer answer, World world) {
        return JobResult.builder().number(job).answer(answer).head(world.tip).differsFromBase(true);
    }
}
