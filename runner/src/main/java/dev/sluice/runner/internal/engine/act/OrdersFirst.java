package dev.sluice.runner.internal.engine.act;

import dev.sluice.runner.internal.engine.observe.Discussion;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.ReadCardComments;
import dev.sluice.workflow.Effect.ReadPrComments;
import dev.sluice.workflow.Effect.StartJob;
import java.util.Optional;

/**
 * A comment may say stop, so no job starts and no merge is sent while a read of the ticket's comments is queued. Whoever sees
 * an unread comment queues one, and it ends only once the orders are heard. So the wait needs no limit.
 */
final class OrdersFirst {
    private OrdersFirst() {}

    static boolean holdsUp(OutboxEntry entry, EngineState state) {
        boolean starts = startsWork(entry);
        // A merge shares its queue with the reads of the pull request's comments.
        return (starts || entry.effect() instanceof Merge)
                && state.outbox.of(state.ticket(entry.ticket())).stream()
                        .map(OutboxEntry::effect)
                        .anyMatch(queued ->
                                queued instanceof ReadCardComments || (starts && queued instanceof ReadPrComments));
    }

    static boolean startsWork(OutboxEntry entry) {
        return entry.effect() instanceof StartJob start
                && !start.order().stage().verifiesDeploy();
    }

    /** Sends a start back to wait, if its own read of the card shows an order that no poll has. */
    static void yieldTo(WholeCard whole, Attempt start) {
        Ticket ticket = start.ticket();
        Optional<String> latest = whole.card().latestComment();
        if (latest.isPresent() && hasOrder(whole, ticket)) {
            start.onLoop(state -> state.comments.readCard(ticket, latest.get()));
            throw RetryLater.because("a comment gives an order");
        }
    }

    /** For a read of comments that is given up: hears what a start would see. Returns whether the card is there. */
    static boolean hearFromWholeCard(Attempt read) {
        Optional<WholeCard> whole = read.readWhole();
        whole.filter(card -> hasOrder(card, read.ticket()))
                .map(OrdersFirst::discussion)
                .ifPresent(read::hear);
        return whole.isPresent();
    }

    private static boolean hasOrder(WholeCard whole, Ticket ticket) {
        return discussion(whole).hasUnheardOrder(ticket.commentsRead());
    }

    private static Discussion discussion(WholeCard whole) {
        return Discussion.ofCard(whole.background().comments());
    }
}
