package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.store.Outage;
import java.util.Optional;

/** Cards that can't be used. Each is reported once, and stops no other. */
final class BadTickets {
    private BadTickets() {}

    static void report(World world, Site site, String cardId, String reason) {
        if (world.outages
                .find(subject(site, cardId))
                .filter(outage -> outage.reason().equals(reason))
                .isEmpty()) {
            world.outages.note(subject(site, cardId), site.name(), Outage.Kind.BAD_TICKET, reason, world.now());
        }
        Ticket ticket = site.ticketOf(cardId);
        if (ticket != null) {
            ticket.restsUntil = world.now().plus(NotNow.LONGEST_DELAY);
            world.changed();
        }
    }

    static void clear(World world, Site site, String cardId) {
        if (!world.outages.all().isEmpty()) {
            world.outages.clear(subject(site, cardId));
        }
    }

    static Optional<String> fault(World world, Ticket ticket) {
        return world.outages.find(subject(ticket.site, ticket.card().id())).map(Outage::reason);
    }

    private static String subject(Site site, String cardId) {
        return "card " + cardId + " of " + site.name();
    }
}
