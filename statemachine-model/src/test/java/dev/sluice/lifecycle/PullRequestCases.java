package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Run.Awaiting;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pushes, CI, requests for changes and conflicts. */
abstract class PullRequestCases {
    private static Run checking(Policy policy) {
        return new Run(policy).to(Step.CHECKING, Awaiting.NOTHING);
    }

    private static Run mergingTheBase() {
        return new Run().to(Step.MERGE_READY).see(pr -> pr.mergeability(Mergeability.CONFLICTING));
    }

    private static Run conflict(Run run) {
        return run.on(new BaseConflicts(run.now, run.head(), List.of("a.txt")));
    }

    @Test
    void redCiGoesBackTwiceAndIsNeverReviewed() {
        Run run = new Run();
        for (int reds = 0; reds < 3; reds++) {
            run.to(Step.CHECKING, Awaiting.NOTHING).red();
        }
        run.escalated("These checks failed: build");
        assertThat(run.jobs(Stage.DEVELOP)).isEqualTo(3);
        assertThat(run.jobs(Stage.REVIEW)).isZero();
    }

    @Test
    void oneFailingCommitPaysForOneRework() {
        Run run = checking(Policy.defaults()).red();

        run.end(run.done())
                .escalated("without changing")
                .order(Command.RETRY)
                .read()
                .red()
                .escalated("checks failed: build. The agent has had this commit already");
        assertThat(run.jobs(Stage.DEVELOP)).isEqualTo(2);
    }

    @Test
    void aWaitEndsOnAReadAndStartsAfreshForANewHead() {
        Run run = checking(Policy.defaults()).checks(Check.State.PENDING).after(Duration.ofMinutes(50));
        run.see(pr -> pr.head("theirs")).to(Step.CHECKING, Awaiting.NOTHING).checks(Check.State.PENDING);

        run.after(Duration.ofMinutes(50)).checks(Check.State.PENDING).is(Step.CHECKING);
        run.after(Duration.ofMinutes(10))
                .is(Step.CHECKING)
                .checks(Check.State.PENDING)
                .escalated("pending: build");
    }

    @Test
    void aSkippedRequiredCheckIsNamed() {
        checking(Policy.builder().requiredChecks(List.of("build")).build())
                .checks(Check.State.SKIPPED)
                .escalated("skipped: build");
    }

    @Test
    void aForgeThatStillShowsTheOldRedHeadCausesNothing() {
        Run run = checking(Policy.defaults()).red().to(Step.PUSHING, Awaiting.PUSH);

        run.on(new PrOpened(run.now, run.head(), run.pr)).read().is(Step.CHECKING);
        assertThat(run.jobs(Stage.DEVELOP)).isEqualTo(2);
    }

    @Test
    void aPushThatMeetsSomeoneElsesTakesItAlong() {
        Run run = new Run().to(Step.OPENING_PR, Awaiting.PUSH);

        run.on(new BranchMoved(run.now, run.head(), "both")).to(Step.DONE);
        assertThat(run.last(Merge.class).commit()).isEqualTo("both");
    }

    @Test
    void aRejectedPushIsRetriedWithoutPayingForTheRework() {
        Run run = checking(Policy.defaults()).order(Command.REVISE).to(Step.PUSHING, Awaiting.PUSH);

        run.on(new PrRejected(run.now, run.head(), "denied"))
                .escalated("pushed")
                .order(Command.RETRY)
                .to(Step.DONE);
        assertThat(run.jobs(Stage.DEVELOP)).isEqualTo(2);
    }

    @Test
    void aRefusedFirstPushIsRetriedWithoutPayingAgain() {
        Run run = new Run().to(Step.OPENING_PR, Awaiting.PUSH);

        run.on(new PrRejected(run.now, run.head(), "denied"))
                .escalated("`sluice retry` repeats")
                .order(Command.RETRY)
                .to(Step.DONE);

        assertThat(run.jobs(Stage.DEVELOP)).isOne();
    }

    @Test
    void aPrThatOpensAfterAStopIsStillThisRuns() {
        Run run = new Run().to(Step.OPENING_PR, Awaiting.PUSH).order(Command.STOP);

        run.on(new PrOpened(run.now, run.head(), run.pr)).mergeByHand().to(Step.DONE);
    }

    @Test
    void aClosedPrEscalates() {
        new Run()
                .to(Step.REVIEWING)
                .see(pr -> pr.state(PullRequest.State.CLOSED))
                .escalated("closed");
    }

    @Test
    void oneReviewTriggersOneReworkAndThenShutsItsGate() {
        Run run = new Run()
                .to(Step.MERGE_READY)
                .see(pr -> pr.addChangeRequests(new ChangeRequest("1", "owner", "Rename it")));
        run.is(Step.REWORKING).to(Step.MERGE_READY).on(new MergeTurn(run.now)).is(Step.MERGE_READY);

        run.after(Duration.ofHours(1)).checks(Check.State.PASSED).escalated("no changes requested");
        assertThat(run.jobs(Stage.DEVELOP)).isEqualTo(2);
        assertThat(run.lastOrder().guidance()).containsExactly("owner requested changes. Rename it");
    }

    @Test
    void aRevisionDuringAJobWaitsForIt() {
        new Run()
                .to(Step.REVIEWING)
                .order(Command.REVISE)
                .is(Step.REVIEWING)
                .answer(Verdict.PASS)
                .is(Step.REWORKING);
    }

    @Test
    void aPushAfterTheLabelIsReportedAndMergedOnlyAfterAnotherReview() {
        Run run = new Run().to(Step.MERGE_READY).see(pr -> pr.head("theirs")).escalated("head is the labelled commit");
        assertThat(run.last(CommentOnPr.class).text()).contains("theirs was pushed after the review");

        run.order(Command.RETRY).read().escalated("head is the labelled commit");
        assertThat(run.order(Command.REVISE).to(Step.DONE).jobs(Stage.REVIEW)).isEqualTo(4);
    }

    @Test
    void aCleanBaseMergeCarriesTheVerdict() {
        Run run = mergingTheBase();
        int jobs = run.facts.job();

        run.on(new BaseMerged(run.now, run.head(), "updated"))
                .see(pr -> pr.head("updated").mergeability(Mergeability.MERGEABLE))
                .to(Step.DONE);
        assertThat(run.last(Merge.class).commit()).isEqualTo("updated");
        assertThat(run.facts.job()).isEqualTo(jobs);
    }

    @Test
    void aBaseMergeThatChangesNothingIsNotRepeatedAtOnce() {
        Run unchanged = mergingTheBase();
        Run moved = mergingTheBase();

        unchanged
                .on(new BaseMerged(unchanged.now, unchanged.head(), unchanged.head()))
                .read();
        moved.on(new BranchMoved(moved.now, moved.head(), "theirs")).read();
        assertThat(unchanged.all(MergeBase.class)).hasSize(1);
        assertThat(moved.all(MergeBase.class)).hasSize(1);
    }

    @Test
    void aRejectedBaseMergeEscalates() {
        Run run = mergingTheBase();

        run.on(new PrRejected(run.now, run.head(), "denied")).escalated("base couldn't be merged");
    }

    @Test
    void conflictsAndRedCiShareTheCapOfTwo() {
        Run run = checking(Policy.defaults()).red().to(Step.CHECKING, Awaiting.NOTHING);
        conflict(run.see(pr -> pr.mergeability(Mergeability.CONFLICTING))).is(Step.REWORKING);
        assertThat(run.lastOrder().mergesBase()).isTrue();

        conflict(run.to(Step.CHECKING, Awaiting.BASE_MERGE)).escalated("conflicts with the base in a.txt");
    }

    @Test
    void conflictMarkersAreNeverPushed() {
        Run run = conflict(mergingTheBase()).dispatch();

        run.end(run.done().addConflicts("a.txt"))
                .end(run.done().addConflicts("a.txt"))
                .escalated("conflict markers");
        assertThat(run.all(OpenPr.class)).hasSize(1);
    }
}
