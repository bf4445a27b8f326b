package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Run.Awaiting;
import dev.sluice.port.Answer;
import dev.sluice.port.Check;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Event.JobDue;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways by which a job might start past the ticket's cap. */
abstract class CapCases {
    private static final Policy CAPPED = Policy.builder()
            .watchDeploys(true)
            .budget(Budget.builder().usdPerTicket(1).build())
            .build();

    private static JobResult.Builder costing(Run run, double usd, Answer answer) {
        return run.result(answer.toBuilder().costUsd(usd).build());
    }

    @Test
    void deferredAttemptsCountAgainstTheCapWhateverTheirSumIsAsADouble() {
        Run run = new Run(CAPPED.toBuilder().maxDefers(9).build());

        for (double usd : List.of(0.7, 0.2, 0.1)) {
            run.dispatch().end(costing(run, usd, Answer.of(Verdict.DEFER))).after(Duration.ofMinutes(1));
        }

        run.dispatch().escalated("budget is spent");
        assertThat(run.jobs(Stage.PREVALIDATE)).isEqualTo(3);
    }

    @Test
    void pastTheCapAChangeIsNotSentBackAndItsApprovalPaysForNoReview() {
        Run run = new Run(CAPPED).to(Step.DEVELOPING);
        Objection env = new Objection(Objection.Kind.SECRET_FILE, ".env", "is new");

        run.end(costing(run, 1, Answer.of(Verdict.DONE)).head("c1").addObjections(env))
                .escalated(".env");
        run.order(Command.APPROVE).on(new CommitApproved(run.now, "c1"));
        run.to(Step.CHECKING, Awaiting.NOTHING).checks(Check.State.PASSED).escalated("budget is spent");

        assertThat(run.lastOrder().stage()).isEqualTo(Stage.DEVELOP);
    }

    @Test
    void aStoppedJobThatUsedUpTheBudgetLeavesTheDeployToTheVerifyCommand() {
        Run run = new Run(CAPPED).to(Step.REVIEWING).order(Command.STOP);
        run.end(costing(run, 1, Answer.failed(Failure.LOST, "")));

        run.mergeByHand().is(Step.LAUNCHING);

        assertThat(run.lastOrder().withoutAgent()).isTrue();
        run.to(Step.DONE);
    }

    @Test
    void aJobThatARestartStoppedIsNotCountedAgainstTheNewBudget() {
        Run run = new Run(CAPPED).to(Step.DEVELOPING).drag(Column.READY);

        run.end(costing(run, 1, Answer.failed(Failure.LOST, ""))).dispatch().is(Step.PREVALIDATING);
    }

    @Test
    void aWatchThatIsCutOffAtItsBudgetGoesOnWithNoAgent() {
        Run run = new Run(CAPPED).to(Step.WATCHING);
        assertThat(run.lastOrder().withoutAgent()).isFalse();

        run.fail(Failure.OVER_BUDGET).is(Step.WATCHING);

        assertThat(run.lastOrder().withoutAgent()).isTrue();
        run.to(Step.DONE);
    }

    @Test
    void aJobWhoseBudgetRunsOutBeforeItsLaunchIsStopped() {
        Run run = new Run(CAPPED).to(Step.DEVELOPING);
        int job = run.facts.job();

        run.on(new JobDue(run.now, job, false))
                .on(new JobDue(run.now, job, true))
                .is(Step.DEVELOPING);
        run.end(costing(run, 1, Answer.failed(Failure.LOST, "")).number(job - 1));
        run.on(new JobDue(run.now, job, false)).escalated("budget is spent");

        assertThat(run.last(StopJob.class).job()).isEqualTo(job);
    }

    @Test
    void aWatchThatTheDayCannotPayForRunsWithNoAgent() {
        Run run = new Run(CAPPED).to(Step.LAUNCHING);
        assertThat(run.lastOrder().withoutAgent()).isFalse();

        run.on(new JobDue(run.now, run.facts.job(), true));

        assertThat(run.lastOrder().withoutAgent()).isTrue();
        run.to(Step.DONE);
    }
}
