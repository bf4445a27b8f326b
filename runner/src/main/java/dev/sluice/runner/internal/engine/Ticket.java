package dev.sluice.runner.internal.engine;

import dev.sluice.fsm.Decision;
import dev.sluice.port.Card;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.TicketFacts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One tracked card. Only the loop changes it; errands read its position and card from their own threads. */
final class Ticket {
    private static final Brief NO_TEXT = new Brief("", "", "");

    final long id;
    final Site site;

    private volatile Position<?, ?> position;
    private volatile Card card;
    private Instant since;
    private boolean overdue;
    private @Nullable Boolean ready;
    private Instant readyFrom = Instant.MIN;
    private Instant readyUntil = Instant.MAX;

    /** The card isn't read by id or dispatched before this, because its last read was of no use. */
    Instant restsUntil = Instant.EPOCH;

    Ticket(long id, Site site, Position<?, ?> position, Card card, Instant since, boolean overdue) {
        this.id = id;
        this.site = site;
        this.position = position;
        this.card = card;
        this.since = since;
        this.overdue = overdue;
    }

    Position<?, ?> position() {
        return position;
    }

    TicketFacts<?> facts() {
        return position.facts();
    }

    Card card() {
        return card;
    }

    String key() {
        return card.key();
    }

    String branch() {
        return card.branch();
    }

    /**
     * What a read says of this ticket's pull request. That is as good as closed after a change of forge, when its number
     * names someone else's, and while it has another base, where a merge would not finish the ticket.
     */
    PullRequest own(PullRequest read) {
        return facts().pullRequest()
                .filter(known -> known.number() == read.number())
                .filter(known -> !read.branch().equals(branch())
                        || !known.base().map(read::targets).orElse(true))
                .map(known -> known.toBuilder().state(PullRequest.State.CLOSED).build())
                .orElse(read);
    }

    Instant since() {
        return since;
    }

    boolean overdue() {
        return overdue;
    }

    void markOverdue() {
        overdue = true;
    }

    void show(Card seen) {
        card = seen;
    }

    void advance(Position<?, ?> next, Instant at) {
        if (!next.state().equals(position.state())) {
            since = at;
            overdue = false;
        }
        position = next;
        ready = null;
    }

    /** Whether the machine would take a slot. The answer is kept, since a large queue is planned often. */
    boolean isReady(Instant now) {
        if (ready == null || now.isBefore(readyFrom) || !now.isBefore(readyUntil)) {
            readyFrom = now;
            ready = position.step(new Dispatch(now, NO_TEXT)).isPresent();
            readyUntil = position.wakeAt().filter(now::isBefore).orElse(Instant.MAX);
        }
        return ready;
    }

    List<Decision.Blocked> dispatchRefusals(Instant now) {
        return position.refusals(new Dispatch(now, NO_TEXT));
    }

    TicketRow toRow() {
        return new TicketRow(
                id,
                site.name(),
                position.workflow().machine().name(),
                position.storedState(),
                Json.write(position.facts()),
                card,
                site.rereads.contains(this),
                since,
                overdue);
    }
}
