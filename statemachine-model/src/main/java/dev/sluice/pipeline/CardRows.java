package dev.sluice.pipeline;

import static dev.sluice.pipeline.Status.*;
import static dev.sluice.workflow.Column.*;
import static dev.sluice.workflow.kit.CardPart.*;

import dev.sluice.fsm.Guard;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.kit.CardPart;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Set;

/** What the pipeline makes of where people put the card. */
final class CardRows {
    private static final Guard<Object, MoveSkipped> FOUND_PARKED =
            Guard.of("card found in Backlog or Done", (facts, skipped) -> isParked(skipped.found()));

    private static final Guard<PipelineFacts, CardConfirmed> CONFIRMED_PARKED = Guard.of(
            "card moved to Backlog or Done",
            (facts, confirmed) -> isParked(confirmed.column())
                    && confirmed.column() != facts.card().column());

    private CardRows() {}

    // spotless:off
    /** These come before the rows that would record or overwrite the same moves. */
    static void obeyPeople(WorkflowBuilder<Status, PipelineFacts> w) {
        w.row("obey at work", RUNNING, REVIEWING).on(CardSeen.class).when(FRESH, CHANGED, in(BACKLOG, DONE))
            .to(PAUSED).update(CardPart::see).update(PipelineUpdates::interrupt);
        w.row("obey Done", PENDING, PR_OPEN, FAILED).on(CardSeen.class).when(FRESH, CHANGED, in(DONE))
            .to(PAUSED).update(CardPart::see);
        w.row("obey Backlog", PR_OPEN).on(CardSeen.class).when(FRESH, CHANGED, in(BACKLOG))
            .to(PAUSED).update(CardPart::see);
        w.row("obey after merge", MERGED).on(CardSeen.class).when(FRESH, in(BACKLOG))
            .stay().update(CardPart::see);
        w.cards.skipped("obey before writing").when(FOUND_PARKED)
            .stay();
        w.row("obey before the PR", REVIEWING).onReply(CARD_READ, CardConfirmed.class).when(SETTLED, CONFIRMED_PARKED)
            .to(PAUSED).update(PipelineUpdates::interrupt);
    }

    static void pauseAndResume(WorkflowBuilder<Status, PipelineFacts> w) {
        w.row("pause gate", PENDING).on(CardSeen.class).when(FRESH, in(BACKLOG))
            .to(PAUSED).update(CardPart::see);
        w.queue.resumeLater(movedTo(w, "resume later", TODO, IN_PROGRESS, IN_REVIEW)).update(PipelineUpdates::resume);
        w.queue.resume(movedTo(w, "resume in full", TODO, IN_PROGRESS)).update(PipelineUpdates::resume);
        w.queue.resume(movedTo(w, "resume at PR", IN_REVIEW).when(WorkRows.HEAD_PASSED)).update(PipelineUpdates::resume);
        w.queue.resume(movedTo(w, "resume at review", IN_REVIEW)).update(PipelineUpdates::resume);
        w.row("queued", PENDING).on(CardSeen.class).when(FRESH, CHANGED, in(TODO, IN_PROGRESS))
            .stay().update((facts, seen) -> PipelineUpdates.enterAt(see(facts, seen), EntryPoint.FULL));
    }

    static void reverseSync(WorkflowBuilder<Status, PipelineFacts> w) {
        w.row("reverse-sync to In Review", PR_OPEN).on(CardSeen.class).when(FRESH, in(BACKLOG, TODO, IN_PROGRESS), NOT_STUCK)
            .stay().update(CardPart::see).emit(move(IN_REVIEW), CardNotices.STILL_OPEN);
        w.row("check PR before reverse-sync", PR_OPEN).on(CardSeen.class).when(FRESH, in(DONE), NOT_STUCK, RowBuilder.IDLE)
            .stay().update(CardPart::see).emit(PullRequestPart.rereadPr());
        w.row("reverse-sync to Done", MERGED).on(CardSeen.class).when(FRESH, in(BACKLOG, TODO, IN_PROGRESS, IN_REVIEW), NOT_STUCK)
            .stay().update(CardPart::see).emit(move(DONE), CardNotices.ALREADY_MERGED);
        w.row("reverse-sync to Backlog", FAILED).on(CardSeen.class).when(FRESH, in(DONE), NOT_STUCK)
            .stay().update(CardPart::see).emit(move(BACKLOG), CardNotices.NOT_DONE);
    }

    static void interrupt(WorkflowBuilder<Status, PipelineFacts> w) {
        w.cards.gone("card gone at work", Set.of(RUNNING, REVIEWING))
            .to(PAUSED).update(PipelineUpdates::interrupt);
        w.cards.gone("card gone", Set.of(PENDING, PR_OPEN, FAILED))
            .to(PAUSED);
        w.cards.recordGone(Set.of(PAUSED, MERGED));
        w.row("stop", PENDING, RUNNING, REVIEWING).on(Command.STOP)
            .moveTo(PAUSED).update(PipelineUpdates::interrupt);
    }
    // spotless:on

    private static RowBuilder<Status, PipelineFacts, CardSeen> movedTo(
            WorkflowBuilder<Status, PipelineFacts> w, String row, Column... columns) {
        return w.row(row, PAUSED, FAILED).on(CardSeen.class).when(FRESH, in(columns), NOT_STUCK);
    }

    private static boolean isParked(Column column) {
        return column == BACKLOG || column == DONE;
    }
}
