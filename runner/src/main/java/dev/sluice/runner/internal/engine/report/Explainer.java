package dev.sluice.runner.internal.engine.report;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Row;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds out what holds a ticket and what would move it, by putting events to its machine and keeping none of the results. */
final class Explainer {
    private Explainer() {}

    static Explanation explain(Ticket ticket, TicketStatus status, Optional<Wait> wait, Instant now) {
        return Explanation.builder()
                .status(status)
                .guards(guards(ticket, now))
                .options(options(ticket, now))
                .advice(new Adviser(ticket, now).advice(wait))
                .commands(Stream.of(Command.values())
                        .filter(command -> ticket.position().takes(new Commanded(now, command, "text")))
                        .toList())
                .build();
    }

    /** The guards that stop each row which would take the ticket out of its state, on the event that it awaits. */
    private static List<String> guards(Ticket ticket, Instant now) {
        Position<?, ?> position = ticket.position();
        if (position.standing().role() == Standing.Role.WANTS_MERGE) {
            return position.refusals(new MergeTurn(now)).stream()
                    .map(Explainer::describe)
                    .toList();
        }
        List<Decision.Blocked> refusals = switch (position.phase()) {
            case QUEUED -> position.refusals(Ticket.trialDispatch(now));
            case AWAITING ->
                ticket.facts()
                        .pullRequest()
                        .map(pr -> position.refusals(new PrSeen(now, pr, false)))
                        .orElse(List.of());
            case FAILED, RELEASED ->
                position.refusals(
                        new CardSeen(now, Long.MAX_VALUE, ticket.facts().card().column(), now));
            case WORKING, FINISHED -> List.of();
        };
        Set<String> leaving = position.workflow().machine().rows().stream()
                .filter(row -> row.target().isPresent() && !row.target().get().equals(position.state()))
                .map(Row::name)
                .collect(Collectors.toSet());
        return refusals.stream()
                .filter(blocked -> leaving.contains(blocked.row()))
                .map(Explainer::describe)
                .toList();
    }

    private static List<String> options(Ticket ticket, Instant now) {
        List<String> options = new ArrayList<>();
        for (Column column : ticket.project.workflow.columns()) {
            if (column != ticket.facts().card().column()) {
                outcome(Trial.move(ticket.position(), column, now), false)
                        .ifPresent(outcome -> options.add(
                                "move the card to " + ticket.project.columns.name(column) + ": " + outcome));
            }
        }
        for (Command command : Command.values()) {
            String usage = "sluice " + command.name().toLowerCase(Locale.ROOT) + " "
                    + ticket.key().replace("#", "")
                    + (command == Command.REPLY || command == Command.REVISE ? " TEXT" : "");
            outcome(Trial.order(ticket.position(), command, "text", now), true)
                    .ifPresent(outcome -> options.add(usage + ": " + outcome));
        }
        return options;
    }

    private static Optional<String> outcome(Trial trial, boolean evenIfItStays) {
        return trial.steps().stream()
                .filter(step -> evenIfItStays
                        || !step.next().state().equals(trial.before().state()))
                .findFirst()
                .map(step -> "leads to " + trial.after().shownState() + ", by the row '" + step.row() + "'");
    }

    private static String describe(Decision.Blocked blocked) {
        return "'" + blocked.row() + "' needs: " + blocked.guard();
    }
}
