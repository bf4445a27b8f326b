package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Reply;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Event.PastWorkFound;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** People's moves, the board's faults, and replies. */
abstract class CardCases {
    @ParameterizedTest
    @EnumSource(names = {"PLANNING", "DEVELOPING", "REVIEWING", "MERGE_READY", "WATCHING", "DONE"})
    void aDragToReadyRequeuesWithNoVerdictOrMergeCarriedOver(Step from) {
        Run run = new Run(Run.WATCHED).to(from).drag(Column.READY).is(Step.READY);

        assertThat(run.facts.approved()).isEmpty();
        assertThat(run.facts.adopted()).isFalse();
        assertThat(run.all(StopJob.class))
                .isEqualTo(
                        from == Step.MERGE_READY || from == Step.DONE
                                ? List.of()
                                : List.of(new StopJob(run.facts.job())));
    }

    @Test
    void aFourthDragWithinAnHourWaitsAndAlerts() {
        Run run = new Run();
        for (int drags = 0; drags < 4; drags++) {
            run.to(Step.PLANNING).drag(Column.READY);
        }

        run.dispatch().is(Step.READY).after(Duration.ofHours(1)).dispatch().is(Step.PREVALIDATING);
        assertThat(run.all(Alert.class)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "PREVALIDATING, PLANNING, no run owns it",
        "DONE, IN_PROGRESS, no run owns it",
        "PLANNING, AI_REVIEWING, its run stopped",
        "DEVELOPING, PLANNING, its run stopped",
        "REVIEWING, DEPLOYING, its run stopped",
        "MERGE_READY, IN_PROGRESS, card still in AI reviewing",
        "WATCHING, AI_REVIEWING, its run stopped",
        "DEVELOPING, NEEDS_HUMAN, A person moved the card here"
    })
    void aCardOutOfItsStepsColumnEscalatesOnce(Step from, Column to, String reason) {
        Run run = new Run(Run.WATCHED).to(from).drag(to).escalated(reason).drag(Column.NEEDS_HUMAN);

        assertThat(run.all(Ask.class)).hasSize(1);
    }

    @Test
    void aCardThatSluiceNeverWorkedOnIsLeftToWhoeverTakesIt() {
        Run run = new Run().drag(Column.IN_PROGRESS).drag(Column.AI_REVIEWING).is(Step.ABANDONED);

        assertThat(run.effects).isEmpty();
        run.drag(Column.READY).to(Step.DONE);
    }

    @Test
    void aCardWhoseWorkTheDatabaseHasLostIsNotLeftAlone() {
        Run run = new Run();

        run.on(new PastWorkFound(run.now)).drag(Column.AI_REVIEWING).escalated("no run owns it");
    }

    @Test
    void aDragToDoneEndsTheRunWithoutCallingItDone() {
        Run run = new Run().to(Step.MERGE_READY).drag(Column.DONE).is(Step.ABANDONED);

        assertThat(run.all(CloseIssue.class)).isEmpty();
    }

    @Test
    void aDragToAnUnmappedColumnStopsTheJobButNotADeployWatch() {
        Run run = new Run().to(Step.REVIEWING).drag(Column.UNMAPPED).is(Step.ABANDONED);
        assertThat(run.last(StopJob.class).job()).isEqualTo(run.lastOrder().number());

        Run watched =
                new Run(Run.WATCHED).to(Step.WATCHING).drag(Column.UNMAPPED).is(Step.WATCHING);
        watched.answer(Verdict.HEALTHY).is(Step.ABANDONED);
    }

    @Test
    void eachWriteThatTimedOutIsUndoneOnceWithinTenMinutes() {
        Run run = new Run().to(Step.DEVELOPING);
        run.on(new MoveTimedOut(run.now, Column.READY)).on(new MoveTimedOut(run.now, Column.READY));

        run.after(Duration.ofMinutes(9)).drag(Column.READY).drag(Column.READY).is(Step.DEVELOPING);

        assertThat(run.last(CommentOnCard.class).text()).contains("to Ready timed out");
        run.drag(Column.READY).is(Step.READY);
    }

    @Test
    void aWriteThatTimedOutAndWasThenFoundInPlaceCannotLandAgain() {
        Run run = new Run().to(Step.DEVELOPING).order(Command.STOP);
        run.boardAnswers = false;
        run.order(Command.REPLY).on(new MoveTimedOut(run.now, Column.READY));
        run.boardAnswers = true;

        run.on(new MoveDone(run.now, 0, run.move(), true, false)).to(Step.DEVELOPING);

        run.drag(Column.READY).is(Step.READY);
    }

    @Test
    void anUndatedCardIsBelievedToBeBackInReadyOnlyOnceALagIsRuledOut() {
        Run run = new Run().to(Step.PREFLIGHT);
        run.boardAnswers = false;
        run.to(Step.SPAWNING)
                .on(new MoveDone(run.now, 0, run.move(), false, true))
                .started();

        run.after(Duration.ofMinutes(9)).drag(Column.READY).is(Step.PLANNING);

        run.drag(Column.PLANNING).drag(Column.READY).is(Step.READY);
    }

    @Test
    void onTheLocalBoardNoDragIsTakenForAnAutomationsOrALateWrite() {
        Run run = new Run(Policy.builder().localBoard(true).build());
        run.on(new MoveTimedOut(run.now, Column.READY));

        for (int drags = 0; drags < 5; drags++) {
            run.to(Step.PLANNING).drag(Column.READY).is(Step.READY);
        }

        assertThat(run.facts.waits().timers()).isEmpty();
    }

    @Test
    void aLabelledCardDraggedBackReturnsToTheGates() {
        Run run = new Run().to(Step.MERGE_READY).drag(Column.UNMAPPED).is(Step.ABANDONED);

        run.drag(Column.AI_REVIEWING).is(Step.MERGE_READY).to(Step.DONE);
        assertThat(run.jobs(Stage.DEVELOP)).isOne();
    }

    @Test
    void aSkippedFlipStartsNoAgent() {
        Run run = new Run().to(Step.PREFLIGHT);
        run.boardAnswers = false;
        run.on(new PreflightEnded(run.now, Optional.empty()));

        run.on(new MoveSkipped(run.now, 0, run.move(), Column.UNMAPPED, false)).is(Step.ABANDONED);
        assertThat(run.jobs(Stage.PLAN)).isZero();
    }

    @Test
    void aCardFoundElsewhereJustBeforeThePushGetsNoPr() {
        Run run = new Run().to(Step.OPENING_PR);

        run.on(new CardConfirmed(run.now, Column.READY)).is(Step.READY);
        assertThat(run.all(OpenPr.class)).isEmpty();
    }

    @Test
    void aGoneCardEndsTheRunButAFinishedTicketStaysFinished() {
        Run working = new Run().to(Step.DEVELOPING);
        Run finished = new Run().to(Step.DONE);

        working.on(new CardGone(working.now, "was canceled")).is(Step.ABANDONED);
        finished.on(new CardGone(finished.now, "was archived")).is(Step.DONE);
    }

    @Test
    void aWriteThatLandsLateIsUndoneAndNotTakenForAPersonsMove() {
        Run run = new Run().to(Step.DEVELOPING);

        run.on(new MoveTimedOut(run.now, Column.PLANNING)).drag(Column.PLANNING).is(Step.DEVELOPING);
        assertThat(run.facts.card().column()).isEqualTo(Column.IN_PROGRESS);
    }

    @Test
    void theBoardsAutomationIsCorrectedOnceAndNeverFought() {
        Run run = new Run().to(Step.CHECKING).drag(Column.IN_PROGRESS).is(Step.CHECKING);
        assertThat(run.facts.card().column()).isEqualTo(Column.AI_REVIEWING);

        run.drag(Column.IN_PROGRESS).escalated("its run stopped");
    }

    @Test
    void aBoardThatRejectsEveryMoveCausesNoLoop() {
        Run run = new Run().to(Step.PREFLIGHT);
        run.boardAnswers = false;
        run.on(new PreflightEnded(run.now, Optional.empty()));

        run.on(new MoveRejected(run.now, 0, run.move(), Column.READY, "forbidden"))
                .escalated("refused");
        run.on(new MoveRejected(run.now, 0, run.move(), Column.READY, "forbidden"))
                .drag(Column.READY)
                .is(Step.NEEDS_HUMAN);
        assertThat(run.all(Alert.class)).hasSize(1);
    }

    @Test
    void aChatReplyCountsOnceAndOnlyForTheOpenEscalation() {
        Run run = new Run().to(Step.PLANNING).order(Command.STOP).escalated("stopped");
        Replied reply = new Replied(run.now, new Reply("r", "q1", "operator", "try harder"));
        run.on(new Asked(run.now, run.last(Ask.class).escalation(), List.of("q1")))
                .on(reply)
                .is(Step.READY);

        run.to(Step.PLANNING)
                .order(Command.STOP)
                .on(new Asked(run.now, run.last(Ask.class).escalation(), List.of("q2")));

        run.on(reply).is(Step.NEEDS_HUMAN).order(Command.REPLY).to(Step.DEVELOPING);
        assertThat(run.lastOrder().guidance()).containsExactly("try harder", "use the new API");
    }

    @Test
    void aLateWriteOnAStuckCardStartsNoRun() {
        Run run = new Run();
        run.boardAnswers = false;
        run.order(Command.STOP).on(new MoveTimedOut(run.now, Column.NEEDS_HUMAN));
        run.on(new MoveRejected(run.now, 0, run.facts.card().moves(), Column.READY, "forbidden"));
        run.boardAnswers = true;

        run.drag(Column.NEEDS_HUMAN);

        assertThat(run.step).isEqualTo(Step.NEEDS_HUMAN);
        assertThat(run.facts.card().column()).isEqualTo(Column.NEEDS_HUMAN);
    }
}
