package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.lifecycle.Run.Awaiting;
import dev.sluice.port.Answer;
import dev.sluice.port.Check;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Size;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Commits that may not be pushed, their approval, and work that is in no commit. */
abstract class HoldCases {
    private static final Objection DUMP = new Objection(Objection.Kind.LARGE_FILE, "dump.sql", "is 120 MB");
    private static final Objection TOKEN = new Objection(Objection.Kind.SECRET_VALUE, "app.ini", "has $TOKEN's value");

    private static Run leave(Run run, String head, Objection objection) {
        return run.end(run.done().head(head).startedFrom(run.head()).addObjections(objection));
    }

    private static Run approve(Run run) {
        run.order(Command.APPROVE).is(Step.NEEDS_HUMAN);
        return run.on(new CommitApproved(run.now, run.last(ApproveCommit.class).commit()));
    }

    private static Answer said(String text) {
        return Answer.builder().verdict(Verdict.DONE).text(text).build();
    }

    @Test
    void aMendedChangeGoesOnWithBothOfItsAuthorsAccounts() {
        Run run = new Run().to(Step.DEVELOPING);
        run.end(run.result(said("Added a basket.")).head("big").addObjections(DUMP))
                .is(Step.DEVELOPING);
        assertThat(run.lastOrder().history().orElseThrow()).contains("dump.sql is 120 MB");
        assertThat(run.lastOrder().sentBack()).isTrue();

        run.end(run.result(said("Removed the dump.")).head("small")).to(Step.REVIEWING);

        assertThat(run.all(OpenPr.class)).extracting(OpenPr::commit).containsExactly("small");
        assertThat(run.lastOrder().summary()).contains("Added a basket.\n\nRemoved the dump.");
        assertThat(run.lastOrder().checks()).containsExactly(new Check("build", Check.State.PASSED));
        assertThat(run.lastOrder().history()).isEmpty();
    }

    @Test
    void theAgentIsToldAgainIfTheJobThatWasSentBackDies() {
        Run run = leave(new Run().to(Step.DEVELOPING), "big", DUMP);

        run.fail(Failure.TIMEOUT).after(Duration.ofMinutes(1)).dispatch();

        assertThat(run.lastOrder().history().orElseThrow()).contains("dump.sql");
    }

    @Test
    void whatIsLeftASecondTimeIsHeldUntilThatCommitIsApproved() {
        Run run = leave(leave(new Run().to(Step.DEVELOPING), "big", DUMP), "bigger", DUMP);
        run.escalated("dump.sql is 120 MB").escalated("`sluice approve` lets commit bigger");
        run.on(new CommitApproved(run.now, "big")).is(Step.NEEDS_HUMAN);
        assertThat(run.all(OpenPr.class)).isEmpty();

        approve(run).is(Step.OPENING_PR).to(Step.DONE);

        assertThat(run.all(OpenPr.class)).extracting(OpenPr::commit).containsExactly("bigger");
        assertThat(run.jobs(Stage.PLAN)).isOne();
        assertThat(run.jobs(Stage.DEVELOP)).isEqualTo(2);
    }

    @Test
    void aKnownSecretCannotBeApproved() {
        Run run = leave(leave(new Run().to(Step.DEVELOPING), "leak", TOKEN), "leak", TOKEN);

        run.escalated("can't be approved").order(Command.APPROVE);

        assertThat(run.all(ApproveCommit.class)).isEmpty();
    }

    @Test
    void anAgentThatAsksForAPersonIsNotSentBack() {
        Run run = new Run().to(Step.DEVELOPING);
        Answer plea = Answer.builder()
                .verdict(Verdict.NEEDS_HUMAN)
                .text("The ticket wants this dump.")
                .build();

        run.end(run.result(plea).head("big").addObjections(DUMP));

        run.escalated("dump.sql").escalated("The ticket wants this dump.");
    }

    @Test
    void aHeldReworkIsPushedByAnApprovalAndNotByARetry() {
        Run run = new Run().to(Step.CHECKING, Awaiting.NOTHING).red().is(Step.REWORKING);
        run.end(run.result(said("Mended CI.")).head("ci").addProtectedPaths(".github/workflows/ci.yml"));
        run.escalated(".github/workflows/ci.yml").order(Command.RETRY).is(Step.NEEDS_HUMAN);

        approve(run).is(Step.PUSHING).to(Step.REVIEWING).dispatch();

        assertThat(run.last(OpenPr.class).commit()).isEqualTo("ci");
        assertThat(run.lastOrder().summary().orElseThrow()).contains("Mended CI.");
    }

    @Test
    void heldLessonsAreMergedAfterAnApprovalWithNoFurtherJob() {
        Run run = leave(leave(new Run().to(Step.LEARNING), "notes", DUMP).is(Step.LEARNING), "notes", DUMP);
        run.escalated("dump.sql").order(Command.RETRY).is(Step.NEEDS_HUMAN);
        int jobs = run.facts.job();

        approve(run).to(Step.DONE);

        assertThat(run.last(Merge.class).commit()).isEqualTo("notes");
        assertThat(run.all(StartJob.class)).hasSize(jobs);
    }

    @Test
    void anApprovalFreesAPullRequestThatTheGateHolds() {
        Run run = new Run().to(Step.GATING, Awaiting.INSPECTION);
        run.inspected(run.pr, new Size(1, List.of("sluice.yaml"))).escalated("sluice approve");
        int jobs = run.facts.job();

        approve(run).to(Step.DONE);

        assertThat(run.all(StartJob.class)).hasSize(jobs);
    }

    @Test
    void workThatIsInNoCommitStopsEvenAJobThatWouldBeRetried() {
        Run run = new Run().to(Step.DEVELOPING);

        run.end(run.result(Answer.failed(Failure.TIMEOUT, "")).addUnkept("lib has commits of its own"));

        run.escalated("lib has commits of its own").drag(Column.UNMAPPED).is(Step.ABANDONED);
        assertThat(run.hasWithdrawn(new DropWorktree(false))).isTrue();
    }

    @Test
    void aStoppedJobsUnkeptWorkIsReportedAndKeptUntilTheNextJob() {
        Run run = new Run().to(Step.DEVELOPING).order(Command.STOP);
        assertThat(run.hasWithdrawn(run.last(DropWorktree.class))).isFalse();

        run.end(run.result(Answer.failed(Failure.LOST, "")).addUnkept("lib has commits of its own"));

        assertThat(run.last(Alert.class).text()).contains("lib has commits of its own");
        assertThat(run.drag(Column.READY).facts.keepsWorktree()).isTrue();
        assertThat(run.dispatch().facts.keepsWorktree()).isFalse();
    }
}
