package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.engine.service.Outages;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.store.Outage;
import java.util.Optional;

/** Cards and pull requests that can't be used. Each is reported once, and stops no other ticket. */
public final class BadTickets {
    private final EngineState state;

    BadTickets(EngineState state) {
        this.state = state;
    }

    public void report(ProjectState project, String cardId, String reason) {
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

    public void clear(ProjectState project, String cardId) {
        state.outages.clear(subject(project, cardId));
    }

    public Optional<String> fault(Ticket ticket) {
        return state.outages.find(subject(ticket.project, ticket.card().id())).map(Outage::reason);
    }

    /** Why the ticket's pull request isn't being watched. */
    public Optional<String> missingPullRequest(Ticket ticket) {
        return ticket.facts()
                .pullRequest()
                .flatMap(pr -> state.outages.find(pullRequestSubject(ticket.project, pr.number())))
                .map(Outage::reason);
    }

    /** Reports an open pull request that the forge no longer shows, since its merge would go unseen. */
    public void reportMissing(Ticket ticket, long number) {
        boolean isOpen = ticket.facts()
                .pullRequest()
                .filter(pr -> pr.state() == PullRequest.State.OPEN)
                .isPresent();
        if (isOpen && missingPullRequest(ticket).isEmpty()) {
            state.outages.note(
                    pullRequestSubject(ticket.project, number),
                    ticket.project.name(),
                    Outage.Kind.BAD_TICKET,
                    "the forge doesn't show pull request " + number + " of " + ticket.key() + ". Sluice keeps asking",
                    // The alert waits this long, in case the forge only lags.
                    state.now().plus(Outages.PROBE));
        }
    }

    public void clearMissing(ProjectState project, long number) {
        state.outages.clear(pullRequestSubject(project, number));
    }

    private static String pullRequestSubject(ProjectState project, long number) {
        return ServiceCaller.subject(project.name(), "pull request " + number);
    }

    private static String subject(ProjectState project, String cardId) {
        return "card " + cardId + " of " + project.name();
    }
}
