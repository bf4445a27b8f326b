package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.state.Admissions;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.DoubtRead;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.CardSeen.Recency;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.PastWorkFound;
import dev.sluice.workflow.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns what a board shows into events. */
public final class CardEvents {
    /** A read that seems to lag by more than this more likely comes from a board whose clock was put back. */
    private static final Duration LONGEST_LAG = Duration.ofMinutes(10);

    /** A board may date the change that a comment makes to its card this much later than the comment. */
    private static final Duration COMMENT_TO_CHANGE = Duration.ofSeconds(2);

    private final EngineState state;
    private final Decider decider;
    private final Admissions admissions;

    public CardEvents(EngineState state, Decider decider) {
        this.state = state;
        this.decider = decider;
        this.admissions = new Admissions(state);
    }

    /** Whether the ticket's machine takes the read for one that lags, so that nothing in it counts. */
    public static boolean isDoubted(Card read, Ticket ticket, Instant now) {
        return ticket.position().step(seen(read, ticket, 0, now)).stream()
                .anyMatch(step -> step.effects().contains(new DoubtRead()));
    }

    public static boolean isOlder(Card read, Card known, Instant now) {
        return read.updatedAt().isPresent()
                && known.updatedAt()
                        .filter(latest ->
                                read.updatedAt().get().isBefore(latest) && now.isBefore(latest.plus(LONGEST_LAG)))
                        .isPresent();
    }

    /**
     * Takes in a read that began at this {@link EngineState#mark}.
     *
     * @return the tickets for which it was fresh, each with its whole card
     */
    Map<Ticket, Card> take(ProjectState project, BoardRead read, long mark) {
        Listing listing = read.listing();
        listing.unreadable().forEach((id, reason) -> unreadable(project, id, reason));
        Map<Ticket, Card> fresh = new HashMap<>();
        for (Card card : listing.cards()) {
            if (CardText.isTooLong(card) && Admissions.whyGone(card).isEmpty() && mayStart(project, card)) {
                state.badTickets.report(project, card.id(), card.key() + " is skipped, because " + CardText.TOO_LONG);
            } else {
                state.badTickets.clear(project, card.id());
                see(project, card, read.workedOn().contains(card.id()), mark)
                        .ifPresent(ticket -> fresh.put(ticket, card));
            }
        }
        return fresh;
    }

    public void deleted(Ticket ticket) {
        state.badTickets.clear(ticket.project, ticket.card().id());
        settle(ticket);
        decider.decide(ticket, new CardGone(state.now(), CardGone.DELETED));
        tellDependents(ticket.project, ticket.card().id(), Progress.UNKNOWN);
    }

    /** Keeps the card for the scheduler and for people. The branch stays what it was, even if the key changes. */
    public void remember(Ticket ticket, Card card) {
        boolean present = Admissions.whyGone(card).isEmpty();
        if (present && ticket.facts().card().gone().isPresent()) {
            state.comments.save(ticket, ticket.commentsRead().withCardBackAt(backAt(ticket.card(), card)));
        }
        keep(
                ticket,
                card.toBuilder()
                        .body("")
                        .branch(ticket.branch())
                        .editedByStranger(ticket.card().editedByStranger())
                        .strangersEdit(ticket.card().strangersEdit())
                        .build());
        if (present) {
            state.comments.lookAtCard(ticket);
        }
    }

    /** No board says when a card came back, but that was no later than its last change, if coming back counted as one. */
    private Instant backAt(Card known, Card read) {
        return read.updatedAt()
                .filter(time -> !read.updatedAt().equals(known.updatedAt()))
                .map(time -> time.minus(COMMENT_TO_CHANGE))
                .orElseGet(state::now);
    }

    /** Takes in the text of a card that was read whole. */
    public void readText(Ticket ticket, Card card) {
        Optional<Event> news = CardText.news(ticket, card, state.now());
        boolean strangers = news.filter(EditedByStranger.class::isInstance).isPresent();
        boolean taken = news.isPresent() && decider.decide(ticket, news.get());

        if (strangers && !taken) {
            keep(ticket, CardText.pending(ticket, card));
        } else if (!CardText.isTooLong(card)) {
            keep(ticket, CardText.accepted(ticket, card, strangers));
        }
    }

    private void keep(Ticket ticket, Card kept) {
        if (!kept.equals(ticket.card())) {
            ticket.show(kept);
            ticket.project.index(ticket);
            state.save(ticket);
        }
    }

    private Optional<Ticket> see(ProjectState project, Card card, boolean workedOn, long mark) {
        Column column = project.columns.meaning(card.column());
        Optional<String> gone = Admissions.whyGone(card);
        Ticket ticket = project.ticketOf(card.id());
        if (ticket != null && Admissions.areDifferent(ticket.card(), card)) {
            deleted(ticket);
            ticket = null;
        }
        if (ticket != null && isDoubted(card, ticket, state.now())) {
            decider.decide(ticket, seen(card, ticket, mark, state.now()));
            return Optional.empty();
        }
        tellDependents(project, card.id(), card.progress());
        boolean mayBePeoples = project.workflow.sharesWithPeople(column)
                && (ticket == null || ticket.facts().job() == 0);
        boolean pastWork = mayBePeoples && workedOn;
        if (ticket == null) {
            if (gone.isPresent() || !project.workflow.admits(column) || (mayBePeoples && !pastWork)) {
                return Optional.empty();
            }
            ticket = admissions.admit(
                    project,
                    card.toBuilder()
                            .body("")
                            .editedByStranger(false)
                            .strangersEdit(Optional.empty())
                            .build());
        }
        boolean fresh = gone.isPresent() || ticket.facts().card().isFresh(mark);
        if (fresh) {
            remember(ticket, card);
            settle(ticket);
        } else {
            state.reread(ticket);
        }
        Instant now = state.now();
        if (pastWork) {
            decider.decide(ticket, new PastWorkFound(now));
        }
        decider.decide(ticket, gone.isPresent() ? new CardGone(now, gone.get()) : seen(card, ticket, mark, now));
        if (!fresh || gone.isPresent()) {
            return Optional.empty();
        }

        readText(ticket, card);
        return Optional.of(ticket);
    }

    /** The column of a card that is gone tells nothing, so only its date can show that the read lags. */
    private static CardSeen seen(Card read, Ticket ticket, long mark, Instant now) {
        boolean unchanged = read.updatedAt().isPresent()
                && read.updatedAt().equals(ticket.card().updatedAt());
        return new CardSeen(
                now,
                mark,
                Admissions.whyGone(read).isPresent()
                        ? ticket.facts().card().column()
                        : ticket.project.columns.meaning(read.column()),
                read.movedAt().or(read::updatedAt).orElse(now),
                isOlder(read, ticket.card(), now) ? Recency.OLDER : unchanged ? Recency.SAME : Recency.NEWER);
    }

    private void settle(Ticket ticket) {
        if (ticket.project.rereads.remove(ticket)) {
            state.save(ticket);
        }
        if (!ticket.skippedUntil.equals(Instant.EPOCH)) {
            ticket.skippedUntil = Instant.EPOCH;
            state.changed();
        }
    }

    public void unreadable(ProjectState project, String cardId, String reason) {
        Ticket ticket = project.ticketOf(cardId);
        state.badTickets.report(
                project, cardId, (ticket == null ? "card " + cardId : ticket.key()) + " can't be read: " + reason);
        if (ticket != null) {
            state.reread(ticket);
        }
    }

    /** Updates a card's progress on those that wait for it, since a poll doesn't list them when it moves. */
    private void tellDependents(ProjectState project, String blockerId, Progress progress) {
        for (Ticket dependent : project.onBoard.blockedBy(blockerId)) {
            Card card = dependent.card();
            // A sub-issue that is gone is no part of its parent any more, which only the parent can show.
            if (progress == Progress.UNKNOWN
                    && card.subIssues().stream().anyMatch(child -> child.id().equals(blockerId))) {
                state.reread(dependent);
            }
            keep(
                    dependent,
                    card.toBuilder()
                            .blockers(updated(card.blockers(), blockerId, progress))
                            .subIssues(updated(card.subIssues(), blockerId, progress))
                            .build());
        }
    }

    private static List<Blocker> updated(List<Blocker> blockers, String id, Progress progress) {
        return blockers.stream()
                .map(blocker -> blocker.id().equals(id) ? new Blocker(id, blocker.key(), progress) : blocker)
                .toList();
    }

    /** Whether the card is new or queued. Too long a text stops a running ticket only at its next push or merge. */
    private static boolean mayStart(ProjectState project, Card card) {
        Ticket ticket = project.ticketOf(card.id());
        return ticket == null
                ? project.workflow.admits(project.columns.meaning(card.column()))
                : ticket.position().phase() == Phase.QUEUED;
    }
}
