package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.workflow.Effect.ReadCardComments;
import dev.sluice.workflow.Effect.ReadPrComments;
import dev.sluice.workflow.Phase;
import java.util.Optional;

/** Queues a read of a ticket's comments whenever another is the newest, so that a quiet ticket costs no request. */
public final class NewComments {
    private final EngineState state;

    NewComments(EngineState state) {
        this.state = state;
    }

    /** A busy board's first listing must not cost a request for each card, so a new ticket's comments wait for its first job. */
    public void lookAtCard(Ticket ticket) {
        Optional<String> latest = ticket.card().latestComment();
        boolean isUnderWay = ticket.facts().job() > 0 && ticket.position().phase() != Phase.FINISHED;
        if (ticket.commentsRead.isEmpty() && !isUnderWay) {
            save(ticket, CommentsRead.NONE.withLatest(latest));
        } else if (!latest.equals(ticket.commentsRead().latest())) {
            latest.ifPresent(id -> readCard(ticket, id));
        }
    }

    public void readCard(Ticket ticket, String latest) {
        save(ticket, ticket.commentsRead().withLatest(Optional.of(latest)));
        state.outbox.add(ticket.project, ticket.id, new ReadCardComments(latest), state.now());
    }

    public void lookAt(Ticket ticket, PullRequest pr) {
        if (pr.latestComment().isPresent()
                && !pr.latestComment().equals(ticket.commentsRead().latestOnPr())) {
            save(ticket, ticket.commentsRead().withLatestOnPr(pr.latestComment()));
            state.outbox.add(
                    ticket.project,
                    ticket.id,
                    new ReadPrComments(pr.number(), pr.latestComment().get()),
                    state.now());
        }
    }

    public void save(Ticket ticket, CommentsRead read) {
        ticket.commentsRead = Optional.of(read);
        state.save(ticket);
    }
}
