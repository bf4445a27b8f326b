package dev.sluice.pipeline;

import static dev.sluice.pipeline.CardNotices.COMMENT_CAP;
import static dev.sluice.pipeline.ReworkRules.*;
import static dev.sluice.pipeline.Status.*;
import static dev.sluice.workflow.kit.BasePart.*;
import static dev.sluice.workflow.kit.PullRequestPart.REWORKS_LEFT;
import static dev.sluice.workflow.kit.PullRequestPart.rereadPr;
import static dev.sluice.workflow.kit.RedCiPart.*;
import static dev.sluice.workflow.kit.RowBuilder.IDLE;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Tick;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.kit.RedCiPart;
import dev.sluice.workflow.kit.RowBuilder;
import dev.sluice.workflow.kit.WorkflowBuilder;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** From a failing check on a commit that passed review to its rework, if the failure is the change's own. */
final class RedCiRows {
    private static final Guard<PipelineFacts, Event> BASE_OVERDUE = Guard.of(
            "the base's checks are overdue",
            (facts, event) -> facts.baseOverdueAt()
                    .filter(due -> !event.at().isBefore(due))
                    .isPresent());

    private static final Emit<PipelineFacts, Event, Effect> ALERT_OVERDUE = Emit.noted(
            "alert",
            (facts, event) -> facts.toBuilder().baseOverdueAt(Optional.empty()).build(),
            (facts, event) -> new Alert("waits, because the base's checks haven't ended, and only they can tell whose"
                    + " failure this is: " + String.join(", ", facts.failingChecks())
                    + ". It goes on once they end. To give it to the agent now, use sluice revise."));

    private RedCiRows() {}

    // spotless:off
    static void triage(WorkflowBuilder<Status, PipelineFacts> w) {
        Function<String, RowBuilder<Status, PipelineFacts, Tick>> whileRed = row -> w.row(row, PR_OPEN).eventless().when(RED, IDLE, WorkRows.HEAD_PASSED);
        w.redCi.mergeTheBase(whileRed).update(ReworkRules::noteBaseMerge);
        w.redCi.runAgain(whileRed);
        w.redCi.askTheBase(whileRed).update((facts, tick) -> facts.toBuilder().baseOverdueAt(tick.at().plus(w.policy.checksTimeout())).build());
        whileRed.apply("red CI").when(CHANGE_AT_FAULT, NEW_RED_CI, REWORKS_LEFT)
            .to(PENDING).update(ReworkRules::redCi);
        whileRed.apply("red CI at the cap").when(CHANGE_AT_FAULT, NEW_RED_CI, CAP_NOT_REPORTED)
            .stay().emit(ALERT_CAP, COMMENT_CAP);
        w.redCi.judgeByTheBase(Set.of(PR_OPEN));
        w.redCi.baseSeen("the base's checks take too long").when(IN_QUESTION, BASE_OVERDUE)
            .stay().emit(ALERT_OVERDUE, RedCiPart.explainWait());
        w.row("retry the checks", PR_OPEN).on(Command.RETRY).when(RED, IDLE)
            .stay().update(RedCiPart::startOver).emit(rerunChecks(), rereadPr());
        w.row("retry the base merge", PR_OPEN).on(Command.RETRY).when(LACKS_BASE, IDLE)
            .stay().update(ReworkRules::noteBaseMerge).emit(mergeBase());
    }
    // spotless:on

}
