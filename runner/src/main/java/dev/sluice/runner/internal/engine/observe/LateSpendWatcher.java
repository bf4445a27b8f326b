package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.job.Capacity.LateSpend;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Spend;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Counts what a job used after it was given up, once its worker is back to tell. Only what the stored job lacks is counted,
 * so nothing counts twice, provided that a turn looks once and the turn before it was stored.
 */
public record LateSpendWatcher(EngineState state, Database database, Decider decider) {
    public void look() {
        for (ProjectState project : state.projects()) {
            Set<JobId> looked = new HashSet<>();
            for (LateSpend late : project.capacity.lateSpends()) {
                if (looked.add(late.job())) {
                    project.tickets().stream()
                            .filter(ticket -> ticket.branch().equals(late.job().branch()))
                            .findFirst()
                            .ifPresentOrElse(ticket -> take(ticket, late), () -> project.capacity.forget(late));
                }
            }
        }
    }

    private void take(Ticket ticket, LateSpend late) {
        int number = late.job().number();
        if (state.jobs.find(ticket.id, number).isPresent()) {
            return;
        }
        Optional<JobRow> lacking = Queries.on(database, stored -> stored.jobs(ticket.id)).stream()
                .filter(job -> job.number() == number
                        && !greater(job.spend(), late.spend()).equals(job.spend()))
                .findFirst();
        if (lacking.isEmpty()) {
            ticket.project.capacity.forget(late);
        }
        // A job that ended in this very turn is stored as ended only in the next.
        lacking.filter(job -> job.endedAt().isPresent())
                .ifPresent(job -> count(ticket, job, greater(job.spend(), late.spend())));
    }

    private void count(Ticket ticket, JobRow job, Spend total) {
        Spend more = new Spend(
                total.tokens() - job.spend().tokens(), total.usd() - job.spend().usd());
        JobResult result = costing(job.number(), more);
        state.jobs.raise(ticket, job, total, more);
        state.holds.jobEnded(ticket.project, job, result);
        decider.decide(ticket, new JobEnded(state.now(), result));
        state.changed();
    }

    private static Spend greater(Spend one, Spend other) {
        return new Spend(Math.max(one.tokens(), other.tokens()), Math.max(one.usd(), other.usd()));
    }

    private static JobResult costing(int job, Spend spend) {
        return JobResult.builder()
                .number(job)
                .answer(Answer.builder()
                        .failure(Failure.LOST)
                        .text("job " + job + " went on after it was given up, and used " + spend + " more")
                        .tokens(spend.tokens())
                        .costUsd(spend.usd())
                        .build())
                .head("")
                .differsFromBase(false)
                .build();
    }
}
