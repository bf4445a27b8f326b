package dev.sluice.runner.internal.engine;

import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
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
final class CardIntake {
    /** A replica that seems further behind than this is more likely a board whose clock was put back. */
    private static final Duration LONGEST_LAG = Duration.ofMinutes(10);

    private static final String DELETED = "was deleted";
    private static final Duration ECHO_OF_A_DELETED_CARD = Duration.ofMinutes(1);

    private final World world;
    private final Decider decider;
    private final Admissions admissions;

    CardIntake(World world, Decider decider) {
        this.world = world;
        this.decider = decider;
        this.admissions = new Admissions(world);
    }

    static Optional<String> whyGone(Card card) {
        if (card.archived()) {
            return Optional.of("was archived");
        }
        if (card.progress() == Progress.CANCELED) {
            return Optional.of("was canceled");
        }
        return card.inScope() ? Optional.empty() : Optional.of("left the scope");
    }

    /** Whether the read shows the card as it was before the last one did, or may for all that the board says. */
    static boolean lags(Card read, Ticket ticket, Instant now) {
        return isOlder(read, ticket.card(), now)
                || (whyGone(read).isEmpty()
                        && ticket.facts().card().mayLag(ticket.site.columns.meaning(read.column()), now));
    }

    static boolean isOlder(Card read, Card known, Instant now) {
        return read.updatedAt().isPresent()
                && known.updatedAt()
                        .filter(latest ->
                                read.updatedAt().get().isBefore(latest) && now.isBefore(latest.plus(LONGEST_LAG)))
                        .isPresent();
    }

    /**
     * Takes in a read that began at this mark.
     *
     * @return the tickets for which it was fresh, each with its whole card
     */
    Map<Ticket, Card> take(Site site, Listing listing, long mark) {
        listing.unreadable().forEach((id, reason) -> unreadable(site, id, reason));
        Map<Ticket, Card> fresh = new HashMap<>();
        for (Card card : listing.cards()) {
            if (CardText.isTooLong(card) && whyGone(card).isEmpty() && mayStart(site, card)) {
                BadTickets.report(world, site, card.id(), card.key() + " is skipped, because " + CardText.TOO_LONG);
            } else {
                BadTickets.clear(world, site, card.id());
                see(site, card, mark).ifPresent(ticket -> fresh.put(ticket, card));
            }
        }
        return fresh;
    }

    void deleted(Ticket ticket) {
        BadTickets.clear(world, ticket.site, ticket.card().id());
        settle(ticket);
        decider.decide(ticket, new CardGone(world.now(), DELETED));
        tellDependents(ticket.site, ticket.card().id(), Progress.UNKNOWN);
    }

    /** Keeps the card for the scheduler and for people. The branch stays what it was, even if the key changes. */
    void remember(Ticket ticket, Card card) {
        keep(
                ticket,
                card.toBuilder()
                        .body("")
                        .branch(ticket.branch())
                        .editedByStranger(ticket.card().editedByStranger())
                        .strangersEdit(ticket.card().strangersEdit())
                        .build());
    }

    /** Takes in the text of a card that was read whole. */
    void readText(Ticket ticket, Card card) {
        Optional<Event> news = CardText.news(ticket, card, world.now());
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
            ticket.site.index(ticket);
            world.save(ticket);
        }
    }

    private Optional<Ticket> see(Site site, Card card, long mark) {
        Column column = site.columns.meaning(card.column());
        Optional<String> gone = whyGone(card);
        Ticket ticket = Admissions.ticketOf(site, card, this::deleted);
        if (ticket != null && (lags(card, ticket, world.now()) || isEcho(card, ticket))) {
            ticket.restsUntil = world.now().plus(NotNow.delay(1));
            world.reread(ticket);
            world.changed();
            return Optional.empty();
        }
        tellDependents(site, card.id(), card.progress());
        boolean mayBePeoples = site.workflow.sharesWithPeople(column)
                && (ticket == null || ticket.facts().job() == 0);
        boolean pastWork = mayBePeoples && site.jobs.ranFor(card);
        if (ticket == null) {
            if (gone.isPresent() || !site.workflow.admits(column) || (mayBePeoples && !pastWork)) {
                return Optional.empty();
            }
            ticket = admissions.admit(
                    site,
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
            world.reread(ticket);
        }
        Instant now = world.now();
        if (pastWork) {
            decider.decide(ticket, new PastWorkFound(now));
        }
        decider.decide(
                ticket,
                gone.isPresent()
                        ? new CardGone(now, gone.get())
                        : new CardSeen(
                                now,
                                mark,
                                column,
                                card.movedAt().or(card::updatedAt).orElse(now)));
        if (!fresh || gone.isPresent()) {
            return Optional.empty();
        }

        readText(ticket, card);
        return Optional.of(ticket);
    }

    /** A deletion leaves no newer {@code updatedAt} to tell a lagging read by, so an unchanged card must wait to count as restored. */
    private boolean isEcho(Card read, Ticket ticket) {
        return ticket.facts().card().gone().equals(Optional.of(DELETED))
                && read.updatedAt().isPresent()
                && read.updatedAt().equals(ticket.card().updatedAt())
                && Duration.between(ticket.since(), world.now()).abs().compareTo(ECHO_OF_A_DELETED_CARD) < 0;
    }

    private void settle(Ticket ticket) {
        if (ticket.site.rereads.remove(ticket)) {
            world.save(ticket);
        }
        if (!ticket.restsUntil.equals(Instant.EPOCH)) {
            ticket.restsUntil = Instant.EPOCH;
            world.changed();
        }
    }

    void unreadable(Site site, String cardId, String reason) {
        Ticket ticket = site.ticketOf(cardId);
        BadTickets.report(
                world, site, cardId, (ticket == null ? "card " + cardId : ticket.key()) + " can't be read: " + reason);
        if (ticket != null) {
            world.reread(ticket);
        }
    }

    /** A blocker's move doesn't make a poll list the cards that it blocks. */
    private void tellDependents(Site site, String blockerId, Progress progress) {
        for (Ticket dependent : site.blockedBy(blockerId)) {
            List<Blocker> blockers = dependent.card().blockers().stream()
                    .map(blocker ->
                            blocker.id().equals(blockerId) ? new Blocker(blockerId, blocker.key(), progress) : blocker)
                    .toList();
            remember(dependent, dependent.card().toBuilder().blockers(blockers).build());
        }
    }

    /** A run that is under way is held at its next push or merge instead, so that moves of its card still count. */
    private static boolean mayStart(Site site, Card card) {
        Ticket ticket = site.ticketOf(card.id());
        return ticket == null
                ? site.workflow.admits(site.columns.meaning(card.column()))
                : ticket.position().phase() == Phase.QUEUED;
    }
}
