package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.dashboard.Merges.MergeReport;
import dev.sluice.runner.internal.dashboard.Merges.MergeState;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Prose;
import java.util.Optional;

/**
 * What a ticket's page says about merging its open pull request.
 *
 * @param objection what only force gets past
 * @param hold what a person may merge in spite of, with the review and the checks still counting
 */
record MergeOffer(
        TicketStatus ticket,
        PullRequest pr,
        Optional<String> objection,
        Optional<String> hold,
        Optional<MergeReport> attempt) {
    /** Whoever paused Sluice or parked the ticket may not be the one who clicks. */
    static Optional<String> hold(TicketStatus ticket, boolean paused) {
        if (paused) {
            return Optional.of("Sluice is paused");
        }
        return ticket.phase() == Phase.RELEASED ? Optional.of(ticket.key() + " is parked") : Optional.empty();
    }

    boolean isUnderWay() {
        return attempt.filter(it -> it.state() == MergeState.UNDER_WAY).isPresent();
    }

    boolean hasFailed() {
        return attempt.filter(it -> it.state() == MergeState.REFUSED || it.state() == MergeState.FAILED)
                .isPresent();
    }

    /** Only beside a reason that the page shows for this head. */
    boolean offersForce() {
        return objection.isPresent() || refusal().isPresent();
    }

    boolean isReady() {
        return ticket.needsPerson()
                && ticket.phase() == Phase.AWAITING
                && hold.isEmpty()
                && !offersForce()
                && !isUnderWay();
    }

    /** What a person is asked before the merge is sent. It names all that stands against it. */
    String question(boolean force) {
        return Prose.paragraphs(
                "Merge the pull request of " + ticket.key() + " at " + Prose.commit(pr.head())
                        + (force ? ", whatever its review and its checks say?" : "?"),
                hold.map(reason -> reason + ".").orElse(""),
                objection
                        .map(reason -> "It isn't ready: " + reason + ".")
                        .or(this::refusal)
                        .map(text -> Format.sentence(Format.line(text, 500)))
                        .orElse(""),
                ticket.findings().stream().anyMatch(Finding::blocking) ? "Its review has blocking findings." : "",
                ticket.waitingFor()
                        .filter(any -> !isReady())
                        .map(wait -> "It is waiting for " + Format.line(wait, 300))
                        .orElse(""));
    }

    private Optional<String> refusal() {
        return attempt.filter(
                        it -> it.state() == MergeState.REFUSED && it.head().equals(pr.head()))
                .map(it -> it.text().split("\n\n", 2)[0]);
    }
}
