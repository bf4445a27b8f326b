package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Reply;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.JobOrder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Orders to a ticket that is held, which must pay for nothing twice. */
abstract class RetryCases {
    /** Fails the job that runs, orders a retry, and checks that the very same job is the only one to start. */
    private static void assertRetried(Run run) {
        Step step = run.step;
        JobOrder failed = run.lastOrder();
        run.fail(Failure.AGENT_ERROR).escalated("job failed");
        assertThat(run.last(AskOnCard.class).text()).contains("`/sluice retry` runs the job that failed again");

        run.order(Command.RETRY).is(step).dispatch();

        JobOrder again = run.lastOrder();
        assertThat(List.of(again.number(), again.stage(), again.lens(), again.plan(), again.findings()))
                .isEqualTo(
                        List.of(failed.number() + 1, failed.stage(), failed.lens(), failed.plan(), failed.findings()));
    }

    @ParameterizedTest
    @EnumSource(names = {"PLANNING", "DEVELOPING", "LEARNING"})
    void aFailedJobRunsAgainWhereItFailed(Step step) {
        Run run = new Run().to(step);
        assertRetried(run);
        run.to(Step.DONE);
    }

    @Test
    void finishedReviewsAndTheirFindingsOutlastARetry() {
        Run run = new Run().to(Step.REVIEWING).answer(Verdict.FAIL, new Finding("It leaks", "Close it.", true));
        assertRetried(run.is(Step.REVIEWING));
        assertRetried(run.to(Step.REFUTING));
        assertRetried(run.answer(Verdict.CONFIRMED).is(Step.REWORKING));
        run.to(Step.DONE);
    }

    @Test
    void aFirstLookThatKeptFailingIsQueuedAgain() {
        Run run = new Run();
        while (run.step != Step.NEEDS_HUMAN) {
            run.after(Duration.ofHours(1)).dispatch().fail(Failure.AGENT_ERROR);
        }

        run.order(Command.RETRY).is(Step.READY).dispatch();

        assertThat(run.lastOrder().stage()).isEqualTo(Stage.PREVALIDATE);
    }

    @Test
    void aRetryAfterAStopKeepsAReviewThatPassed() {
        Run run = new Run().to(Step.LEARNING);
        long reviews = run.jobs(Stage.REVIEW);

        run.order(Command.STOP).order(Command.RETRY).to(Step.DONE);

        assertThat(run.jobs(Stage.REVIEW)).isEqualTo(reviews);
    }

    @Test
    void aQuestionTakesNoRetry() {
        new Run()
                .to(Step.DEVELOPING)
                .answer(Verdict.NEEDS_HUMAN)
                .order(Command.RETRY)
                .is(Step.NEEDS_HUMAN);
    }

    @Test
    void aMereYesToAHeldCommitIsRefusedByCommandAndInTheChat() {
        Run run = new Run().to(Step.DEVELOPING);
        run.end(run.done().head("c9").addProtectedPaths(".github/workflows/ci.yml"));
        run.on(new Asked(run.now, run.last(Ask.class).escalation(), List.of("q")));

        run.on(new Commanded(run.now, Command.REPLY, "I approve")).is(Step.NEEDS_HUMAN);
        run.on(new Replied(run.now, new Reply("r1", "q", "kim", "LGTM!"))).is(Step.NEEDS_HUMAN);

        assertThat(run.last(RefuseOrder.class).reason()).contains("approve it");
        assertThat(run.last(Alert.class).text()).contains("`sluice approve`");
        run.on(new Replied(run.now, new Reply("r2", "q", "kim", "Leave CI alone")))
                .is(Step.READY);
    }
}
