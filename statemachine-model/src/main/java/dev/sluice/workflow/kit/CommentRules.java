package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Commenter;
import dev.sluice.workflow.Commenter.Timing;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.TicketFacts;
import java.util.Locale;
import java.util.Optional;

/** Which orders a comment may give. Any other row takes those that pass as it would an operator's. */
final class CommentRules {
    private static final int SHORTEST_COMMIT_NAME = 7;

    private CommentRules() {}

    /** This is every workflow's first row, so that none of its own can take an order that is refused. */
    static <S extends Enum<S>, F extends TicketFacts<F>> void refuseUnfitOrders(WorkflowBuilder<S, F> w) {
        w.row("refuse the comment", w.allBut())
                .on(Commanded.class)
                .when(Guard.not(Guard.of(
                        "order may be obeyed",
                        (facts, order) -> objection(facts, order).isEmpty())))
                .stay()
                .emit(Emit.of(
                        "refuse",
                        (facts, order) ->
                                new RefuseOrder(objection(facts, order).orElseThrow())));
    }

    /** The commit that an approval would be for. */
    static Optional<String> heldCommit(TicketFacts<?> facts) {
        return facts.barred().map(BarredCommit::commit).or(facts::head);
    }

    private static Optional<String> objection(TicketFacts<?> facts, Commanded order) {
        Commenter by = order.by().orElse(null);
        if (by != null && by.timing() == Timing.WHILE_AWAY) {
            return Optional.of(
                    "It is stale: the card was canceled, archived or out of scope when it was written, or has been since. If it still holds, comment again.");
        }
        if (by == null || order.command() == Command.STOP) {
            return Optional.empty();
        }
        if (order.command() == Command.APPROVE && !by.operator()) {
            return Optional.of(
                    "Only one of the project's `operators` may approve, in a comment that hasn't been edited.");
        }
        if (by.timing() == Timing.EARLY && facts.escalation().isPresent()) {
            return Optional.of(
                    "It isn't an answer to Sluice's latest question on the card. Read that, and comment again.");
        }
        return order.command() == Command.APPROVE ? unreported(facts, order.text(), by) : Optional.empty();
    }

    /** An own workflow may ask for approval before there is any commit, or without reporting it. Then the refusal does. */
    private static Optional<String> unreported(TicketFacts<?> facts, String named, Commenter by) {
        String commit = heldCommit(facts).orElse(null);
        if (commit == null) {
            return Optional.of("It was written before the ticket waited for this approval.")
                    .filter(objection -> by.timing() == Timing.EARLY);
        }
        boolean isForIt = named.isEmpty()
                ? facts.escalation().isPresent() && by.timing() == Timing.AFTER_THE_QUESTION
                : commit.startsWith(named.toLowerCase(Locale.ROOT))
                        && named.length() >= Math.min(SHORTEST_COMMIT_NAME, commit.length());
        return Optional.of(
                        "It isn't clear that it means the commit that waits now. To approve that, comment `/sluice approve "
                                + commit + "`.")
                .filter(objection -> !isForIt);
    }
}
