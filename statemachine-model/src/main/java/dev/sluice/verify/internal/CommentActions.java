package dev.sluice.verify.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Situation;
import dev.sluice.fsm.check.Step;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Commenter;
import dev.sluice.workflow.Commenter.Timing;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.TicketFacts;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The orders that teammates give in comments, and what must hold of them. */
record CommentActions(ActionList<?, ?> moment) {
    /** Gives an order that an operator's command could, in each way that a comment can. {@code obeyed} is the world if it counts. */
    void give(Command command, World obeyed) {
        String says = "comments /sluice " + command.name().toLowerCase(Locale.ROOT);
        boolean asked = moment.facts.escalation().isPresent();
        Timing inTime = asked ? Timing.AFTER_THE_QUESTION : Timing.IN_THIS_STATE;
        boolean approves = command == Command.APPROVE;
        boolean needsReport = approves && heldCommit(moment.facts).isPresent();
        if (asked || !needsReport) {
            moment.send(
                    Actors.PERSON, says, order(moment.now, command, approves ? "" : "so", approves, inTime), obeyed);
        }
        if ((asked || approves) && command != Command.STOP) {
            mislead(says + " before the question", order(moment.now, command, "", true, Timing.EARLY));
        }
        if (asked) {
            mislead(says + " while the card is away", order(moment.now, command, "", true, Timing.WHILE_AWAY));
        }
        if (approves) {
            mislead(says + " but is no operator", order(moment.now, command, "", false, inTime));
        }
        if (needsReport) {
            mislead(says + " before the report", order(moment.now, command, "", true, Timing.IN_THIS_STATE));
            mislead(says + " for another commit", order(moment.now, command, "another", true, inTime));
        }
    }

    private void mislead(String label, Commanded order) {
        if (moment.allows(Trouble.ORDERS)) {
            moment.mislead(Actors.PERSON, label, order);
        }
    }

    static Optional<String> heldCommit(TicketFacts<?> facts) {
        return facts.barred().map(BarredCommit::commit).or(facts::head);
    }

    static <S, F extends TicketFacts<F>> boolean obeysNoUnfitComment(Step<S, F, Event, Effect, World> step) {
        if (!(step.action().event().orElse(null) instanceof Commanded order)
                || order.by().isEmpty()
                || step.effects().stream().anyMatch(RefuseOrder.class::isInstance)) {
            return true;
        }
        Commenter by = order.by().orElseThrow();
        boolean wasReported = heldCommit(step.before().facts())
                .map(commit -> by.timing() == Timing.AFTER_THE_QUESTION
                        && order.text().isEmpty()
                        && step.before().world().wasReported(commit))
                .orElse(true);
        return by.timing() != Timing.EARLY
                && by.timing() != Timing.WHILE_AWAY
                && (order.command() != Command.APPROVE || (by.operator() && wasReported));
    }

    static <S extends Enum<S>, F extends TicketFacts<F>> boolean isAnswerable(
            Machine<S, F, Event, Effect> machine, Situation<S, F, World> now) {
        World world = now.world();
        return now.facts()
                .escalation()
                .map(open -> world.report != null
                        && world.report.escalation() == open.number()
                        && Stream.of(Command.REPLY, Command.REVISE)
                                .map(command -> order(world.now, command, "so", false, Timing.AFTER_THE_QUESTION))
                                .anyMatch(order -> machine.step(now.state(), now.facts(), order)
                                                instanceof Decision.Taken<S, F, Effect> taken
                                        && !taken.facts().escalation().equals(Optional.of(open))))
                .orElse(true);
    }

    private static Commanded order(Instant now, Command command, String text, boolean operator, Timing timing) {
        return new Commanded(now, command, text, Optional.of(new Commenter("a teammate", operator, timing)));
    }
}
