package dev.sluice.runner.internal.engine.state;

import dev.sluice.fsm.Decision;
import dev.sluice.port.Card;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.TicketFacts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One tracked card. Only the loop changes it; handlers read its position and card from their own threads. */
public final class Ticket {
    private static final Brief NO_TEXT = new Brief("", "", "");

    public final long id;
    public final ProjectState project;

    private volatile Position<?, ?> position;
    private volatile Card card;
    private Instant since;
    private boolean overdue;
    private @Nullable Boolean ready;
    private Instant readyFrom = Instant.MIN;
    private Instant readyUntil = Instant.MAX;

    /** The card isn't read by id or dispatched before this, because its last read was of no use. */
    public Instant skippedUntil = Instant.EPOCH;

    Ticket(long id, ProjectState project, Position<?, ?> position, Card card, Instant since, boolean overdue) {
        this.id = id;
        this.project = project;
        this.position = position;
        this.card = card;
        this.since = since;
        this.overdue = overdue;
    }

    public Position<?, ?> position() {
        return position;
    }

    public TicketFacts<?> facts() {
        return position.facts();
    }

    public Card card() {
        return card;
    }

    public String key() {
        return card.key();
    }

    public String branch() {
        return card.branch();
    }

    public Instant since() {
        return since;
    }

    public boolean overdue() {
        return overdue;
    }

    public void markOverdue() {
        overdue = true;
    }

    public void show(Card seen) {
        card = seen;
    }

    public void advance(Position<?, ?> next, Instant at) {
        if (!next.state().equals(position.state())) {
            since = at;
            overdue = false;
        }
        position = next;
        ready = null;
    }

    /** Whether the machine would take a slot. The answer is kept, since a large queue is planned often. */
    public boolean isReady(Instant now) {
        if (ready == null || now.isBefore(readyFrom) || !now.isBefore(readyUntil)) {
            readyFrom = now;
            ready = position.takes(new Dispatch(now, NO_TEXT));
            readyUntil = position.nextDeadline().filter(now::isBefore).orElse(Instant.MAX);
        }
        return ready;
    }

    public List<Decision.Blocked> dispatchRefusals(Instant now) {
        return position.refusals(new Dispatch(now, NO_TEXT));
    }

    TicketRow toRow() {
        return new TicketRow(
                id,
                project.name(),
                position.workflow().machine().name(),
                position.storedState(),
                Json.write(position.facts()),
                card,
                project.rereads.contains(this),
                since,
                overdue);
    }
}
