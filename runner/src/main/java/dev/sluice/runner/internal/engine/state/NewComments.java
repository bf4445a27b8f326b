package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.workflow.Effect.ReadCardComments;
import dev.sluice.workflow.Effect.ReadPrComments;
import java.util.Optional;

/** Queues a read of a ticket's comments whenever another is the newest, so that a quiet ticket costs no request. */
public final class NewComments {
    private final EngineState state;

    NewComments(EngineState state) {
        this.state = state;
    }

    public void lookAtCard(Ticket ticket) {
        CommentsRead read = of(ticket);
        ticket.card()
                .latestComment()
                .filter(id -> !id.equals(read.latest().orElse(null)))
                .ifPresent(id -> {
                    save(ticket, read.withLatest(ticket.card().latestComment()));
                    state.outbox.add(ticket.project, ticket.id, new ReadCardComments(id), state.now());
                });
    }

    public void lookAt(Ticket ticket, PullRequest pr) {
        pr.latestComment()
                .filter(id -> !id.equals(of(ticket).latestOnPr().orElse(null)))
                .ifPresent(id -> {
                    save(ticket, of(ticket).withLatestOnPr(pr.latestComment()));
                    state.outbox.add(ticket.project, ticket.id, new ReadPrComments(pr.number(), id), state.now());
                });
    }

    /** A ticket that is new, or that an earlier release stored, begins with its card as it is. */
    public CommentsRead of(Ticket ticket) {
        if (ticket.commentsRead.isEmpty()) {
            save(ticket, CommentsRead.none(ticket.card(), state.now()));
        }
        return ticket.commentsRead.orElseThrow();
    }

    public void save(Ticket ticket, CommentsRead read) {
        ticket.commentsRead = Optional.of(read);
        state.save(ticket);
    }
}
