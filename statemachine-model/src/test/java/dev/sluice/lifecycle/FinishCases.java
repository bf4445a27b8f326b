package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Run.Awaiting;
import dev.sluice.port.Check;
import dev.sluice.port.Failure;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.WriteNote;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeDue;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The gates, the merge, the deploy watch and closing. */
abstract class FinishCases {
    private static final Duration LONG = Duration.ofMinutes(20);

    private static Run inspect(Policy policy, Size size) {
        Run run = new Run(policy).to(Step.GATING, Awaiting.INSPECTION);
        return run.inspected(run.pr, size);
    }

    @Test
    void aHoldNamesItsGate() {
        new Run().to(Step.MERGE_READY).see(pr -> pr.draft(true)).escalated("PR open and not a draft");

        new Run(Policy.builder().requiredChecks(List.of("build")).build())
                .to(Step.MERGE_READY)
                .checks(Check.State.SKIPPED)
                .escalated("required checks present");
        new Run()
                .to(Step.MERGE_READY)
                .see(pr -> pr.addLabels("echo:merge-ready"))
                .see(pr -> pr.labels(List.of()))
                .escalated("merge-ready label still on");
        inspect(Policy.defaults(), new Size(1, List.of("sluice.yaml"))).escalated("no protected path touched");
        inspect(Policy.builder().maxChangedLines(9).build(), new Size(10, List.of()))
                .escalated("size within the cap");
        inspect(Policy.builder().maxChangedLines(10).build(), new Size(10, List.of()))
                .is(Step.MERGING);
    }

    @Test
    void aLabelThatIsRemovedBeforeTheNextPollHolds() {
        Run run = new Run().to(Step.LEARNING, Awaiting.JOB).answer(Verdict.DONE).is(Step.MERGE_READY);
        assertThat(run.awaiting()).isEqualTo(Awaiting.PR_READ);

        run.on(new Event.PrSeen(
                run.now, run.pr.toBuilder().addLabels("echo:merge-ready").build(), true));

        run.see(pr -> pr.labels(List.of())).escalated("merge-ready label still on");
    }

    @Test
    void aMissingApprovalWaitsWithNoLimitAndUsesNoneOfALaterWait() {
        Run run = new Run().to(Step.MERGE_READY).checks(Check.State.PENDING);
        run.see(pr -> pr.mergeability(Mergeability.BLOCKED))
                .checks(Check.State.PASSED)
                .after(Duration.ofDays(9));

        run.checks(Check.State.PASSED).on(new MergeTurn(run.now)).is(Step.MERGE_READY);
        run.checks(Check.State.PENDING).checks(Check.State.PENDING).is(Step.MERGE_READY);
    }

    @Test
    void aPushFoundByTheLastReadIsNotMerged() {
        Run run = new Run().to(Step.GATING, Awaiting.INSPECTION);

        run.inspected(run.pr.toBuilder().head("theirs").build(), new Size(1, List.of()));
        assertThat(run.escalated("head is the labelled commit").all(Merge.class))
                .isEmpty();
    }

    @Test
    void aMergeThatIsAnsweredButNotMadeIsNeverDone() {
        Run run = new Run();
        for (int attempt = 0; attempt < 4; attempt++) {
            run.after(LONG)
                    .to(Step.MERGING)
                    .on(new MergeAnswered(run.now, Optional.empty()))
                    .read();
        }
        assertThat(run.escalated("still open after 4 attempts").all(Inspect.class))
                .hasSize(4);
    }

    @Test
    void aMergeThatLosesARaceReturnsToTheGatesAtOnce() {
        Run run = new Run().to(Step.MERGING);

        run.on(new MergeAnswered(run.now, Optional.of("not mergeable")))
                .see(pr -> pr.mergeability(Mergeability.CONFLICTING))
                .read();
        assertThat(run.is(Step.MERGE_READY).all(MergeBase.class)).hasSize(1);
    }

    @Test
    void aMergeThatWasNeverCalledLapsesOrIsHeld() {
        Run run = new Run().to(Step.MERGING);

        run.on(new MergeLapsed(run.now)).is(Step.MERGE_READY).to(Step.MERGING);
        run.on(new MergeVetoed(run.now, "freeze", "it is Friday")).escalated("\"freeze\": it is Friday");
        run.order(Command.RETRY).to(Step.GATING, Awaiting.INSPECTION);
        run.on(new RequestRejected(run.now, RequestRejected.Awaited.INSPECTION, "no such commit"))
                .escalated("inspected");
    }

    @Test
    void aCardThatLandsInDoneDuringTheMergeIsStillWatched() {
        Run run = new Run(Run.WATCHED).to(Step.MERGING).drag(Column.DONE).to(Step.WATCHING);
        assertThat(run.facts.card().column()).isEqualTo(Column.DONE);

        run.answer(Verdict.FAILED).escalated("deploy watch failed");
    }

    @Test
    void aFailedDeployIsReportedThoughItsCardWasTakenAway() {
        Run run = new Run(Run.WATCHED).to(Step.WATCHING).drag(Column.UNMAPPED);
        run.effects.clear();

        run.answer(Verdict.FAILED).is(Step.ABANDONED);

        assertThat(run.last(Effect.Alert.class).text()).contains("deploy watch failed");
        assertThat(run.effects).noneMatch(effect -> effect.destination() == Effect.Destination.BOARD);
    }

    @Test
    void aVerdictIsAcceptedOnlyAfterTheFlip() {
        Run run = new Run(Run.WATCHED).to(Step.LAUNCHING);
        assertThat(run.facts.card().column()).isEqualTo(Column.AI_REVIEWING);
        run.boardAnswers = false;

        run.started().answer(Verdict.HEALTHY).is(Step.WATCHING);
        run.on(new MoveDone(run.now, 0, run.move())).is(Step.CLOSING);
    }

    @Test
    void aWatchThatDoesNotPassIsCheckedOnceAndNeverDone() {
        List<UnaryOperator<Run>> endings = List.of(
                Run::abort,
                run -> run.started().answer(Verdict.STOOD_DOWN),
                run -> run.started().fail(Failure.TIMEOUT),
                run -> run.started().fail(Failure.LOST),
                run -> run.started().order(Command.STOP));
        for (UnaryOperator<Run> ending : endings) {
            Run run = ending.apply(new Run(Run.WATCHED).to(Step.LAUNCHING))
                    .mergeByHand()
                    .is(Step.NEEDS_HUMAN);

            assertThat(run.last(AddLabel.class).label()).isEqualTo("echo:deploy-checked");
            assertThat(run.jobs(Stage.WATCH)).isOne();
        }
    }

    @Test
    void aWatchOutlastsAnUnusableAgentAndCanBeRetried() {
        Run run = new Run(Run.WATCHED).to(Step.WATCHING).fail(Failure.AUTH).is(Step.WATCHING);
        assertThat(run.jobs(Stage.WATCH)).isOne();

        run.after(LONG).answer(Verdict.FAILED).order(Command.RETRY).to(Step.DONE);
        assertThat(run.jobs(Stage.WATCH)).isEqualTo(3);
    }

    @Test
    void anEarlierRunsMergeFinishesNoLaterRun() {
        Run run = new Run(Run.WATCHED)
                .to(Step.WATCHING)
                .answer(Verdict.FAILED)
                .order(Command.REPLY)
                .to(Step.PLANNING);

        run.answer(Verdict.NEEDS_HUMAN).mergeByHand().order(Command.RETRY).is(Step.NEEDS_HUMAN);
        assertThat(run.all(RemoveLabel.class))
                .extracting(RemoveLabel::label)
                .containsExactly("echo:merge-ready", "echo:deploy-checked");
    }

    @Test
    void anIssueThatIsNotReadBackAsClosedIsNeverDone() {
        Run run = new Run().to(Step.CLOSING);
        for (int attempt = 0; attempt < 4; attempt++) {
            run.is(Step.CLOSING).after(LONG).on(new CloseAnswered(run.now, false));
        }
        run.escalated("never showed the issue closed").order(Command.RETRY).is(Step.CLOSING);
        run.on(new RequestRejected(run.now, RequestRejected.Awaited.CLOSE, "forbidden"))
                .escalated("couldn't be closed");
        assertThat(run.all(ArchiveCard.class)).isEmpty();

        assertThat(run.drag(Column.DONE).to(Step.DONE).all(WriteNote.class)).hasSize(1);
    }

    @Test
    void aTicketThatCannotBeReadGivesUpItsTurnAndRests() {
        Run run = new Run().to(Step.GATING).after(Duration.ofMinutes(5)).is(Step.MERGE_READY);

        run.on(new MergeTurn(run.now)).is(Step.MERGE_READY).after(LONG).to(Step.DONE);
    }

    @Test
    void aMergeWhoseGatesWereReadTooLongAgoIsNotSent() {
        Run run = new Run().to(Step.MERGING);
        Instant until = run.last(Merge.class).until();

        run.on(new MergeDue(until.minusSeconds(1), until)).is(Step.MERGING);
        run.on(new MergeDue(until, until)).is(Step.MERGE_READY);
    }

    @Test
    void aRateLimitUsesUpNoAttemptToMerge() {
        Run run = new Run().to(Step.MERGING);

        run.on(new MergeAnswered(run.now, Optional.of("slow down"), true))
                .read()
                .is(Step.MERGE_READY);

        assertThat(run.facts.retries()).isZero();
        assertThat(run.facts.waits().timers()).isEmpty();
    }
}
