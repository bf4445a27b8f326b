package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.DeferCard;
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Dispatch, the worker's jobs and the review. */
abstract class WorkCases {
    private static final Finding BUG = new Finding("Off by one", "", true);
    private static final Duration LONG = Duration.ofMinutes(20);

    @Test
    void aDeferredItemRestsAndTheThirdDeferEscalates() {
        Run run = new Run().dispatch().answer(Verdict.DEFER).dispatch().is(Step.READY);

        run.after(LONG).dispatch().answer(Verdict.DEFER).after(LONG).dispatch().answer(Verdict.DEFER);
        run.escalated("3 attempts");
        assertThat(run.all(DeferCard.class)).hasSize(2);
    }

    @Test
    void anUnreadableVerdictNeverProceeds() {
        Run run = new Run();
        for (int attempt = 0; attempt < 3; attempt++) {
            run.is(Step.READY).after(LONG).dispatch().fail(Failure.SCHEMA_INVALID);
        }
        run.escalated("3 attempts");
    }

    @Test
    void anUnusableAgentUsesNoAttemptAndNoRetry() {
        Run run = new Run().dispatch().fail(Failure.AUTH).is(Step.READY);
        assertThat(run.facts.attempts()).isZero();

        run.to(Step.DEVELOPING).fail(Failure.BILLING).is(Step.DEVELOPING);
        assertThat(run.facts.retries()).isZero();
        assertThat(run.facts.holdsSlot()).isFalse();
        assertThat(run.all(HoldAgent.class)).hasSize(2);
    }

    @Test
    void aFailedSpawnFlipsBackUntilTheAttemptsAreUsed() {
        Run run = new Run()
                .dispatch()
                .abort()
                .is(Step.READY)
                .after(LONG)
                .to(Step.SPAWNING)
                .abort()
                .is(Step.READY);
        assertThat(run.facts.card().column()).isEqualTo(Column.READY);

        run.after(LONG).to(Step.SPAWNING).abort().escalated("3 attempts");
    }

    @Test
    void whateverStopsADispatchEscalates() {
        Instant now = Instant.EPOCH;
        new Run().dispatch().answer(Verdict.NEEDS_HUMAN).escalated("before it can start");
        new Run()
                .to(Step.PREFLIGHT)
                .on(new PreflightEnded(now, Optional.of("logged out")))
                .escalated("preflight");
        new Run().on(new CycleFound(now, List.of("T-1", "T-2"), false)).escalated("T-1, T-2");
        new Run().on(new EditedByStranger(now)).escalated("without write access");
    }

    @Test
    void aCanceledBlockerIsReportedOnce() {
        Run run = new Run();
        Event canceled = new BlockerCanceled(run.now, "T-2");

        assertThat(run.on(canceled).on(canceled).is(Step.READY).all(Alert.class))
                .hasSize(1);
    }

    @Test
    void aTransientFailureRepeatsOnlyItsOwnStep() {
        Run run = new Run().to(Step.PLANNING).fail(Failure.NETWORK).dispatch();
        assertThat(run.jobs(Stage.PLAN)).isOne();

        run.after(LONG).dispatch().fail(Failure.TIMEOUT);
        run.after(LONG).dispatch().fail(Failure.LOST).after(LONG).dispatch().fail(Failure.LOST);

        run.escalated("retries used: 3");
        assertThat(run.jobs(Stage.PLAN)).isEqualTo(4);
        assertThat(run.jobs(Stage.PREVALIDATE)).isOne();
    }

    @Test
    void whateverStopsTheWorkerEscalates() {
        new Run().to(Step.PLANNING).answer(Verdict.NEEDS_HUMAN).escalated("planner");
        new Run().to(Step.DEVELOPING).answer(Verdict.NEEDS_HUMAN).escalated("agent needs a person");
        new Run().to(Step.REVIEWING).abort().escalated("couldn't be run");
        Run run = new Run().to(Step.DEVELOPING);
        run.end(run.done().addProtectedPaths(".mcp.json")).escalated(".mcp.json");
        run = new Run().to(Step.DEVELOPING);
        run.end(run.result(Answer.builder()
                        .verdict(Verdict.DONE)
                        .addDeniedTools("Bash")
                        .build()))
                .escalated("Bash");
    }

    @Test
    void aSpentBudgetStopsTheNextJob() {
        Run run = new Run(Policy.builder()
                        .budget(Budget.builder().tokensPerTicket(100).build())
                        .build())
                .to(Step.PLANNING);

        run.end(run.result(Answer.builder().verdict(Verdict.PLANNED).tokens(100).build()))
                .escalated("100 tokens");
        assertThat(run.jobs(Stage.DEVELOP)).isZero();
    }

    @Test
    void anAgentThatChangesNothingGetsNoPr() {
        Run run = new Run().to(Step.DEVELOPING);
        for (int round = 0; round < 3; round++) {
            run.is(Step.DEVELOPING).end(run.done().differsFromBase(false));
        }
        assertThat(run.escalated("without changing anything").all(OpenPr.class)).isEmpty();
    }

    @Test
    void threeRoundsWithABlockingFindingEscalateAndNoRetryGetsPastThem() {
        Run run = new Run();
        for (int round = 0; round < 3; round++) {
            run.to(Step.REVIEWING)
                    .answer(Verdict.FAIL, BUG)
                    .answer(Verdict.PASS)
                    .answer(Verdict.CONFIRMED);
        }
        run.escalated("3 rounds").order(Command.RETRY).is(Step.NEEDS_HUMAN);
    }

    @Test
    void aFailedReviewThatNamesNothingBlocks() {
        new Run()
                .to(Step.REVIEWING)
                .answer(Verdict.FAIL)
                .answer(Verdict.PASS)
                .answer(Verdict.CONFIRMED)
                .is(Step.REWORKING);
    }

    @Test
    void aFailedReviewBlocksThoughNoneOfItsFindingsDoes() {
        Run run = new Run().to(Step.REVIEWING).answer(Verdict.FAIL, new Finding("Long method", "", false));

        run.answer(Verdict.PASS)
                .answer(Verdict.CONFIRMED)
                .answer(Verdict.CONFIRMED)
                .is(Step.REWORKING);
    }

    @Test
    void refutedFindingsAreDroppedAndTheRestFiled() {
        Run run = new Run().to(Step.REVIEWING).answer(Verdict.FAIL, BUG, new Finding("Long method", "", false));

        run.answer(Verdict.PASS, BUG)
                .answer(Verdict.REFUTED)
                .answer(Verdict.CONFIRMED)
                .is(Step.LEARNING);
        assertThat(run.last(FileFollowUp.class).text()).contains("Long method").doesNotContain("Off by one");
    }

    @Test
    void aFloodOfFindingsPaysForTwentyRefutersAndLosesNone() {
        Finding[] flood = IntStream.range(0, 50)
                .mapToObj(i -> new Finding("Nit " + i, "", false))
                .toArray(Finding[]::new);

        Run run = new Run().to(Step.REVIEWING).answer(Verdict.PASS, flood).to(Step.LEARNING);

        assertThat(run.jobs(Stage.REFUTE)).isEqualTo(20);
        assertThat(run.facts.openFindings()).hasSize(50);
    }

    @Test
    void aReviewOfAnotherCommitCountsForNothing() {
        Run run = new Run().to(Step.REVIEWING);

        run.end(run.result(Answer.of(Verdict.PASS)).head("theirs"))
                .is(Step.PUSHING)
                .to(Step.MERGE_READY);
        assertThat(run.jobs(Stage.REVIEW)).isEqualTo(3);
    }

    @Test
    void lessonsArePushedBeforeTheLabelAndCarryTheVerdict() {
        Run run = new Run().to(Step.LEARNING);

        run.end(run.done().startedFrom(run.head()).head("lessons")).is(Step.PUSHING);
        assertThat(run.all(AddLabel.class)).isEmpty();
        assertThat(run.to(Step.DONE).last(Merge.class).commit()).isEqualTo("lessons");
        assertThat(run.jobs(Stage.REVIEW)).isEqualTo(2);
    }

    @Test
    void lessonsOnTopOfSomeonesPushAreReviewedAgain() {
        Run run = new Run().to(Step.LEARNING);

        run.end(run.done().startedFrom("theirs").head("lessons")).to(Step.MERGE_READY);
        assertThat(run.jobs(Stage.REVIEW)).isEqualTo(4);
        assertThat(run.jobs(Stage.LESSONS)).isOne();
    }

    @Test
    void aRetryAfterFailedLessonsPaysForNoReview() {
        Run run = new Run().to(Step.LEARNING).fail(Failure.AGENT_ERROR).escalated("failed");

        assertThat(run.order(Command.RETRY).to(Step.DONE).jobs(Stage.REVIEW)).isEqualTo(2);
    }
}
