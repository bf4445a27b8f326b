package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.Board;
import dev.sluice.port.Listing;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.OrderRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Workflow;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Says why a person shouldn't merge a pull request's head, as far as its ticket goes. It needs no engine. */
public record MergeObjections(Database database, String project, Workflow<?, ?> workflow, Board board) {
    /** A ticket and the orders from one snapshot, since an order leaves the inbox as its ticket takes it. */
    private record Stored(Optional<TicketRow> ticket, List<OrderRow> orders) {}

    public Optional<String> of(PullRequest pr, boolean readsCard) {
        Stored stored = Queries.on(
                database, queries -> new Stored(queries.ticketWithPullRequest(project, pr.number()), queries.orders()));
        if (stored.ticket().isEmpty()) {
            return Optional.of("no ticket has it, so no agent is known to have reviewed it");
        }
        TicketRow ticket = stored.ticket().get();
        Position<?, ?> position = Position.stored(workflow, ticket);
        return position.objectionToMerge(pr.head())
                .or(() -> unreadOrder(ticket, stored.orders()))
                .or(() -> position.facts().brief().filter(any -> readsCard).flatMap(brief -> edit(ticket, brief)));
    }

    private static Optional<String> unreadOrder(TicketRow ticket, List<OrderRow> orders) {
        return orders.stream()
                .filter(order -> order.ticket() == ticket.id())
                .map(OrderRow::command)
                .filter(command -> command == Command.REVISE || command == Command.REPLY)
                .findFirst()
                .map(command -> "it is to be reworked, by a `sluice "
                        + command.name().toLowerCase(Locale.ROOT) + "` that waits for the engine");
    }

    private Optional<String> edit(TicketRow ticket, Brief reviewed) {
        Listing listing;
        try {
            listing = board.read(Set.of(ticket.card().id()));
        } catch (ServiceException e) {
            return Optional.of(unreadable(String.valueOf(e.getMessage())));
        }
        return listing.cards().stream()
                .filter(card -> card.id().equals(ticket.card().id()))
                .filter(card -> !reviewed.asksTheSameAs(CardText.brief(card)))
                .findFirst()
                .map(card -> "the text of " + card.key() + " has changed since the review")
                .or(() -> Optional.ofNullable(
                                listing.unreadable().get(ticket.card().id()))
                        .map(MergeObjections::unreadable));
    }

    private static String unreadable(String why) {
        return "its card may have changed since the review, and can't be read: " + why;
    }
}
