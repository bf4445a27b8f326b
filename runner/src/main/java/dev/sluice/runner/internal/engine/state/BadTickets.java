package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.store.Outage;
import java.util.Optional;

/** Cards and pull requests that can't be used. Each is reported once, and stops no other ticket. */
public final class BadTickets {
    private BadTickets() {}

    public static void report(EngineState state, ProjectState project, String cardId, String reason) {
        if (state.outages
                .find(subject(project, cardId))
                .filter(outage -> outage.reason().equals(reason))
                .isEmpty()) {
            state.outages.note(subject(project, cardId), project.name(), Outage.Kind.BAD_TICKET, reason, state.now());
        }
        Ticket ticket = project.ticketOf(cardId);
        if (ticket != null) {
            ticket.skippedUntil = state.now().plus(RetryLater.LONGEST_DELAY);
            state.changed();
        }
    }

    public static void clear(EngineState state, ProjectState project, String cardId) {
        if (!state.outages.all().isEmpty()) {
            state.outages.clear(subject(project, cardId));
        }
    }

    public static Optional<String> fault(EngineState state, Ticket ticket) {
        return state.outages.find(subject(ticket.project, ticket.card().id())).map(Outage::reason);
    }

    /** Why the ticket's pull request isn't being watched. */
    public static Optional<String> missingPullRequest(EngineState state, Ticket ticket) {
        return ticket.facts()
                .pullRequest()
                .flatMap(pr -> state.outages.find(pullRequestSubject(ticket.project, pr.number())))
                .map(Outage::reason);
    }

    public static String pullRequestSubject(ProjectState project, long number) {
        return ServiceCaller.subject(project.name(), "pull request " + number);
    }

    private static String subject(ProjectState project, String cardId) {
        return "card " + cardId + " of " + project.name();
    }
}
