package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Run.Awaiting;
import dev.sluice.port.Check;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BaseSeen;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Triage;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Telling a flake and the base's failure from the change's own. */
abstract class RedCiCases {
    private static Run checking() {
        return new Run().to(Step.CHECKING, Awaiting.NOTHING);
    }

    private static Run onARedBase() {
        return checking().failsTwice().baseIs(Check.State.FAILED);
    }

    @Test
    void aFailureThatTheBaseHasMendedCostsNoRework() {
        Run run = checking().checks(Check.State.FAILED).baseMerged().to(Step.DONE);

        assertThat(run.jobs(Stage.DEVELOP)).isOne();
        assertThat(run.all(RerunChecks.class)).isEmpty();
    }

    @Test
    void eachCheckThatFailsIsRunAgainOnceBeforeAnyAgent() {
        Run run = checking().failsTwice();
        run.see(pr -> pr.addChecks(new Check("lint", Check.State.FAILED)))
                .baseIs(Check.State.PASSED)
                .is(Step.CHECKING);

        assertThat(run.all(RerunChecks.class)).hasSize(2);
        assertThat(run.checks(Check.State.PASSED).to(Step.DONE).jobs(Stage.DEVELOP))
                .isOne();
    }

    @Test
    void aRequiredCheckThatWasSkippedAfterAFailureIsNoReasonToHold() {
        new Run(Policy.builder().requiredChecks(List.of("test")).build())
                .to(Step.CHECKING, Awaiting.NOTHING)
                .see(pr -> pr.addChecks(new Check("build", Check.State.FAILED), new Check("test", Check.State.SKIPPED)))
                .baseMerged()
                .is(Step.CHECKING);
    }

    @Test
    void aRedBaseIsReportedOnceAndAwaitedWithNoSlotAndNoLimit() {
        Run run = onARedBase().after(Duration.ofDays(2)).see(pr -> {});
        run.baseIs(Check.State.FAILED, Check.State.FAILED).baseIs(Check.State.FAILED, Check.State.PENDING);

        assertThat(run.is(Step.CHECKING).facts.holdsSlot()).isFalse();
        assertThat(run.all(Effect.Alert.class)).hasSize(1);
        assertThat(run.all(MergeBase.class)).hasSize(1);

        run.baseIs(Check.State.FAILED, Check.State.PASSED).baseMerged().to(Step.DONE);
        assertThat(run.jobs(Stage.DEVELOP)).isOne();
    }

    @Test
    void aSecondTicketOnTheRedBaseRaisesNoAlert() {
        Run run = checking().failsTwice();

        run.on(new BaseSeen(run.now, run.head(), run.pr.checks(), List.of(), true));

        assertThat(run.facts.triage().blame()).isEqualTo(Triage.Blame.BASE);
        assertThat(run.all(Effect.Alert.class)).isEmpty();
    }

    @Test
    void aBaseThatRecoversWithNoCommitAndARetryBothRunTheChecksAgain() {
        for (Run run :
                List.of(onARedBase().baseIs(Check.State.PASSED), onARedBase().order(Command.RETRY))) {
            run.on(new BaseMerged(run.now, run.head(), run.head())).read();

            assertThat(run.all(RerunChecks.class)).hasSize(2);
            assertThat(run.jobs(Stage.DEVELOP)).isOne();
        }
    }

    @Test
    void aFailureThatTheBaseLacksIsTheChangesOwnThoughTheBaseIsRed() {
        Run run = checking().failsTwice();

        run.on(new BaseSeen(run.now, run.head(), List.of(new Check("deploy", Check.State.FAILED)), List.of(), false));

        run.is(Step.REWORKING);
    }

    @Test
    void aCheckThatTheBaseHasNotReachedOrSkipsSaysNothing() {
        List<Check> earlyJob = List.of(new Check("lint", Check.State.PENDING));
        Run asking = checking().failsTwice();
        Run waiting = onARedBase();

        asking.on(new BaseSeen(asking.now, asking.head(), earlyJob, List.of(), false));
        waiting.on(new BaseSeen(waiting.now, waiting.head(), waiting.pr.checks(), earlyJob, false));
        waiting.baseIs(Check.State.FAILED, Check.State.SKIPPED);

        assertThat(asking.facts.triage().blame()).isEqualTo(Triage.Blame.IN_QUESTION);
        assertThat(waiting.facts.triage().blame()).isEqualTo(Triage.Blame.BASE);
    }

    @Test
    void nobodyIsToldOfARedBaseWhileALaterCommitMayHaveMendedIt() {
        Run run = checking().failsTwice().baseIs(Check.State.FAILED, Check.State.PENDING);

        run.baseIs(Check.State.FAILED, Check.State.PASSED).baseMerged().to(Step.DONE);

        assertThat(run.all(Effect.Alert.class)).isEmpty();
    }

    @Test
    void aLaterGreenBaseFreesATicketWhoseOwnBaseNeverSays() {
        checking()
                .failsTwice()
                .baseIs(Check.State.PENDING, Check.State.PASSED)
                .baseMerged()
                .to(Step.DONE);
    }

    @Test
    void aBaseWhoseChecksHangGoesToAPersonAndNotToTheAgent() {
        checking()
                .failsTwice()
                .baseIs(Check.State.PENDING)
                .after(Duration.ofHours(1))
                .see(pr -> {})
                .escalated("the base's checks hadn't told");
    }
}
