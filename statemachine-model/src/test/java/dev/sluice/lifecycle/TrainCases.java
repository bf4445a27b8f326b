package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Run.Awaiting;
import dev.sluice.port.Check;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Size;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The merge train, and the forge's merge queue. */
abstract class TrainCases {
    private static final Check QUICK = new Check("title", Check.State.PASSED);

    private static Run behind(Policy policy) {
        Run run = new Run(policy).to(Step.GATING, Awaiting.INSPECTION);
        run.behind = true;
        return run.inspected(run.pr, new Size(1, List.of()));
    }

    private static Run enqueued() {
        return enqueue(
                new Run().to(Step.MERGE_READY).see(pr -> pr.mergeQueue(new MergeQueue(false, Optional.empty()))));
    }

    private static Run enqueue(Run run) {
        run.behind = true;
        run.to(Step.MERGING).on(new MergeAnswered(run.now, Optional.empty()));
        return run.see(pr -> pr.mergeQueue(
                        new MergeQueue(true, run.pr.mergeQueue().orElseThrow().removal())))
                .read()
                .is(Step.ENQUEUED);
    }

    private static Run remove(Run run, String reason, String... failed) {
        var removal = new MergeQueue.Removal("r" + run.effects.size(), reason, List.of(failed), Optional.of("group"));
        return run.see(pr -> pr.mergeQueue(new MergeQueue(false, Optional.of(removal))));
    }

    @Test
    void aPullRequestThatIsBehindIsUpdatedAndCheckedBeforeItMergesOnThatBase() {
        Run run = behind(Policy.defaults()).is(Step.UPDATING).baseMerged();
        int jobs = run.facts.job();

        run.on(new MergeTurn(run.now))
                .checks(Check.State.PENDING)
                .on(new MergeTurn(run.now))
                .is(Step.UPDATING);
        run.to(Step.DONE);

        assertThat(run.all(Merge.class)).singleElement().satisfies(merge -> {
            assertThat(merge.commit()).endsWith("+");
            assertThat(merge.baseTip()).contains("tip");
        });
        assertThat(run.facts.job()).isEqualTo(jobs);
    }

    @Test
    void protectionThatWantsAnUpdateGetsItOnlyAtTheTurn() {
        Run run = new Run(Policy.builder().upToDate(false).build())
                .to(Step.MERGE_READY)
                .see(pr -> pr.mergeability(Mergeability.BEHIND));
        assertThat(run.all(MergeBase.class)).isEmpty();

        run.to(Step.UPDATING).baseMerged().to(Step.DONE);
    }

    @Test
    void withoutTheGateOrWithoutChecksNothingIsUpdated() {
        Run off = behind(Policy.builder().upToDate(false).build()).is(Step.MERGING);
        Run unchecked =
                new Run(Policy.builder().requiredChecks(List.of()).build()).to(Step.GATING, Awaiting.INSPECTION);
        unchecked.behind = true;
        unchecked.inspected(unchecked.pr.toBuilder().checks(List.of()).build(), new Size(1, List.of()));

        assertThat(off.last(Merge.class).baseTip()).isEmpty();
        assertThat(unchecked.is(Step.MERGING).last(Merge.class).baseTip()).isEmpty();
    }

    @Test
    void anUpdatedHeadWaitsForTheChecksThatItHadThoughNoneIsRequired() {
        Run run = behind(Policy.builder().requiredChecks(List.of()).build()).baseMerged();

        run.after(Duration.ofMinutes(30))
                .see(pr -> {})
                .on(new MergeTurn(run.now))
                .is(Step.UPDATING);
        run.after(Duration.ofMinutes(30)).see(pr -> {}).escalated("an earlier commit had are missing");
    }

    @Test
    void aQuickCheckAloneMergesNothingThatHadASlowOneToo() {
        Run run = new Run().to(Step.MERGE_READY).see(pr -> pr.checks(List.of(QUICK)));
        run.on(new MergeTurn(run.now)).to(Step.GATING, Awaiting.INSPECTION).behind = true;
        run.inspected(run.pr, new Size(1, List.of())).baseMerged().see(pr -> pr.checks(List.of(QUICK)));

        run.after(Duration.ofMinutes(59))
                .see(pr -> {})
                .on(new MergeTurn(run.now))
                .is(Step.UPDATING);
        run.after(Duration.ofMinutes(1)).see(pr -> {}).escalated("those that matter): build");

        run.order(Command.RETRY).read().on(new MergeTurn(run.now)).is(Step.GATING);
    }

    @Test
    void whereRequiredChecksAreNamedAnotherIsAwaitedForFiveMinutes() {
        Run run =
                new Run(Policy.builder().requiredChecks(List.of("build")).build()).to(Step.GATING, Awaiting.INSPECTION);
        run.behind = true;
        run.inspected(run.pr.toBuilder().addChecks(QUICK).build(), new Size(1, List.of()))
                .baseMerged()
                .checks(Check.State.PASSED);

        run.after(Duration.ofMinutes(4))
                .see(pr -> {})
                .on(new MergeTurn(run.now))
                .is(Step.UPDATING);
        run.after(Duration.ofMinutes(1))
                .see(pr -> {})
                .on(new MergeTurn(run.now))
                .is(Step.GATING);
    }

    @Test
    void aFlakeKeepsTheTurnAndARealFailureLeavesTheLineForRework() {
        Run flaky = behind(Policy.defaults()).baseMerged().checks(Check.State.FAILED);
        flaky.checks(Check.State.PENDING).read().is(Step.UPDATING).to(Step.DONE);

        Run red = behind(Policy.defaults()).baseMerged().failsTwice().is(Step.MERGE_READY);
        red.baseIs(Check.State.PASSED).is(Step.REWORKING);

        assertThat(flaky.jobs(Stage.DEVELOP)).isOne();
        assertThat(red.last(RemoveLabel.class).label()).isEqualTo("echo:merge-ready");
    }

    @Test
    void checksThatHangEndTheTurn() {
        behind(Policy.defaults())
                .baseMerged()
                .checks(Check.State.PENDING)
                .after(Duration.ofHours(1))
                .checks(Check.State.PENDING)
                .escalated("pending: build");
    }

    @Test
    void threeUpdatesThatAreOvertakenGoToAPerson() {
        Run run = behind(Policy.defaults());
        for (int update = 0; update < 3; update++) {
            run.is(Step.UPDATING).baseMerged().to(Step.GATING, Awaiting.INSPECTION).behind = true;
            run.inspected(run.pr, new Size(1, List.of()));
        }

        run.escalated("brought up to date 3 times").order(Command.RETRY).to(Step.UPDATING);
    }

    @Test
    void anUpdateThatDismissesTheApprovalTellsAPersonOnceAndGivesUpTheTurn() {
        Run run = behind(Policy.defaults()).baseMerged().see(pr -> pr.mergeability(Mergeability.BLOCKED));

        run.checks(Check.State.PASSED)
                .after(Duration.ofDays(2))
                .checks(Check.State.PASSED)
                .is(Step.MERGE_READY);

        assertThat(run.all(Effect.Alert.class)).singleElement().asString().contains("dismissed");
        run.see(pr -> pr.mergeability(Mergeability.MERGEABLE)).to(Step.DONE);
    }

    @Test
    void anApprovalThatWasWithdrawnBeforeTheUpdateGivesUpTheTurnQuietly() {
        Run run = behind(Policy.defaults())
                .see(pr -> pr.mergeability(Mergeability.BLOCKED))
                .baseMerged();

        run.see(pr -> pr.mergeability(Mergeability.BLOCKED)).is(Step.MERGE_READY);

        assertThat(run.all(Effect.Alert.class)).isEmpty();
    }

    @Test
    void anApprovalThatIsDismissedForRedCiIsReportedToo() {
        Run run = new Run().to(Step.MERGE_READY).checks(Check.State.FAILED).baseMerged();

        run.see(pr -> pr.mergeability(Mergeability.BLOCKED));

        assertThat(run.all(Effect.Alert.class)).singleElement().asString().contains("dismissed");
    }

    @Test
    void anObstacleOtherThanAnApprovalIsNamedAtTheTimeLimit() {
        new Run()
                .to(Step.MERGE_READY)
                .see(pr -> pr.mergeability(Mergeability.BLOCKED).obstacle("a review thread is unresolved"))
                .after(Duration.ofHours(1))
                .see(pr -> {})
                .escalated("a review thread is unresolved");
    }

    @Test
    void theGatesAreReadAgainAfterTheHostsGates() {
        Run run = new Run().to(Step.MERGING);
        assertThat(run.last(Merge.class).vetted()).isFalse();

        run.on(new MergeVetted(run.now)).is(Step.GATING).to(Step.MERGING);

        assertThat(run.all(Inspect.class)).hasSize(2);
        assertThat(run.last(Merge.class).vetted()).isTrue();
    }

    @Test
    void aMergeQueueTakesThePlaceOfTheTrain() {
        Run run = enqueued()
                .after(Duration.ofHours(3))
                .see(pr -> {})
                .is(Step.ENQUEUED)
                .mergeByHand()
                .to(Step.DONE);

        assertThat(run.last(Merge.class).byQueue()).isTrue();
        assertThat(run.all(MergeBase.class)).isEmpty();
        assertThat(run.all(Dequeue.class)).isEmpty();
    }

    @Test
    void aReadThatLagsBehindTheCallDoesNotCostItsPlaceInTheQueue() {
        Run run = new Run().to(Step.MERGE_READY).see(pr -> pr.mergeQueue(new MergeQueue(false, Optional.empty())));

        run.to(Step.MERGING).on(new MergeAnswered(run.now, Optional.empty())).read();
        run.see(pr -> pr.mergeQueue(new MergeQueue(true, Optional.empty()))).after(Duration.ofHours(2));
        run.see(pr -> pr.mergeQueue(new MergeQueue(false, Optional.empty()))).see(pr -> {});

        assertThat(run.is(Step.ENQUEUED).all(Dequeue.class)).isEmpty();
    }

    @Test
    void anEntryThatLandsAfterTheStopIsTakenOutButAPersonsLaterOneStands() {
        MergeQueue outside = new MergeQueue(false, Optional.empty());
        MergeQueue inside = new MergeQueue(true, Optional.empty());
        Run run =
                new Run().to(Step.MERGE_READY).see(pr -> pr.mergeQueue(outside)).to(Step.MERGING);
        run.on(new MergeAnswered(run.now, Optional.of("no reply"))).read().order(Command.STOP);

        run.after(Duration.ofMinutes(1)).see(pr -> pr.mergeQueue(inside));
        assertThat(run.all(Dequeue.class)).hasSize(2);

        run.see(pr -> pr.mergeQueue(outside)).after(Duration.ofMinutes(10)).see(pr -> {});
        run.see(pr -> pr.mergeQueue(inside));
        assertThat(run.all(Dequeue.class)).hasSize(2);
    }

    @Test
    void anEntryThatLandsAfterTheStopIsTakenOutHoweverLateItIsFirstSeen() {
        Run run = new Run()
                .to(Step.MERGE_READY)
                .see(pr -> pr.mergeQueue(new MergeQueue(false, Optional.empty())))
                .to(Step.MERGING);
        run.on(new MergeAnswered(run.now, Optional.of("no reply"))).read().order(Command.STOP);

        run.after(Duration.ofHours(1)).see(pr -> pr.mergeQueue(new MergeQueue(true, Optional.empty())));

        assertThat(run.all(Dequeue.class)).hasSize(2);
    }

    @Test
    void aRemovalForFailedChecksIsRedCi() {
        Run run = remove(enqueued(), "checks failed", "build");
        run.on(new BaseMerged(run.now, run.head(), run.head())).read();

        remove(enqueue(run), "checks failed", "build")
                .on(new BaseMerged(run.now, run.head(), run.head()))
                .read()
                .baseIs(Check.State.PASSED)
                .is(Step.REWORKING)
                .dispatch();

        assertThat(run.lastOrder().history())
                .hasValueSatisfying(task -> assertThat(task).contains("build, in the merge queue"));
        assertThat(run.lastOrder().reworks().orElseThrow().mergeQueue()).isPresent();
    }

    @Test
    void aFailureInTheQueueIsJudgedOnTheBaseThatTheQueueBuiltOn() {
        Run run = remove(enqueued(), "checks failed", "build");
        run.on(new BaseMerged(run.now, run.head(), run.head())).read();

        remove(enqueue(run), "checks failed", "build");

        assertThat(run.awaiting()).isEqualTo(Awaiting.BASE_MERGE);
        run.baseMerged().failsTwice().baseIs(Check.State.FAILED).is(Step.MERGE_READY);
    }

    @Test
    void aChangeThatFailsOnlyInTheQueueIsReworkedThoughTheBaseKeepsMoving() {
        Run run = remove(enqueued(), "checks failed", "build");
        for (int bases = 0; bases < 4; bases++) {
            remove(enqueue(run.baseMerged().checks(Check.State.PASSED)), "checks failed", "build");
        }

        remove(enqueue(run), "checks failed", "build")
                .baseIs(Check.State.PASSED)
                .is(Step.REWORKING);
    }

    @Test
    void anyOtherRemovalHoldsForAPersonAndARetryEnqueuesItAgain() {
        enqueue(remove(enqueued(), "ada took it out")
                .escalated("ada took it out")
                .order(Command.RETRY)
                .read());

        Run lost = enqueued().see(pr -> pr.mergeQueue(new MergeQueue(false, Optional.empty())));
        lost.is(Step.ENQUEUED).after(Duration.ofHours(1)).see(pr -> {}).escalated("left the merge queue");
    }

    @Test
    void whateverStopsTheMergeTakesItOutOfTheQueue() {
        List<UnaryOperator<Run>> changes = List.of(
                run -> run.order(Command.STOP),
                run -> run.order(Command.REVISE),
                run -> run.drag(Column.READY),
                run -> run.drag(Column.UNMAPPED),
                run -> run.edit("something else"),
                run -> run.checks(Check.State.FAILED));

        for (UnaryOperator<Run> change : changes) {
            assertThat(change.apply(enqueued()).all(Dequeue.class)).hasSize(1);
        }
    }
}
