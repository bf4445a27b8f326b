package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Card;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Scheduler.Entry;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One tracked card. Only the loop changes it; handlers read its position and card from their own threads. */
public final class Ticket {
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

    /** Empty until the card is first looked at for comments. */
    volatile Optional<CommentsRead> commentsRead = Optional.empty();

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

    public JobId jobId(int number) {
        return new JobId(branch(), number);
    }

    public Instant since() {
        return since;
    }

    public CommentsRead commentsRead() {
        return commentsRead.orElse(CommentsRead.NONE);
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

    /** The ticket as the scheduler sees it. */
    public Entry entry(boolean isReady, boolean busy, Standing standing) {
        boolean proposed = facts().pullRequest()
                .filter(pr -> pr.state() == PullRequest.State.OPEN)
                .isPresent();
        return new Entry(id, card, position.phase(), isReady, busy, proposed, standing);
    }

    public boolean isSkipped(Instant now) {
        return !RetryLater.isDue(skippedUntil, now);
    }

    /** Whether a queued ticket would take a slot. Its machine's answer is kept, since a large queue is planned often. */
    public boolean isReady(Instant now) {
        if (position.phase() != Phase.QUEUED || isSkipped(now)) {
            return false;
        }
        if (ready == null || now.isBefore(readyFrom) || !now.isBefore(readyUntil)) {
            readyFrom = now;
            ready = position.takes(trialDispatch(now));
            readyUntil = position.nextDeadline().filter(now::isBefore).orElse(Instant.MAX);
        }
        return ready;
    }

    /** The offer of a slot, for asking a machine what it would do with one. */
    public static Dispatch trialDispatch(Instant now) {
        return new Dispatch(now, new Brief("", "", ""));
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
                overdue,
                commentsRead);
    }
}
