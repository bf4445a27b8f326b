package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Card;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.Admissions;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.job.Claim;
import dev.sluice.runner.internal.job.Claim.Authorship;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.JobOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a ticket off work that a person, another card, or a ticket that the database has lost left under the same name. */
final class Ownership {
    private static final Logger LOG = LoggerFactory.getLogger(Ownership.class);

    private Ownership() {}

    /**
     * Makes the ticket's branch its own before a job starts there, or else gives it another.
     *
     * @throws RetryLater once it has another, which must be stored before any job uses it
     */
    static void claim(Attempt attempt, JobOrder order) {
        Ticket ticket = attempt.ticket();
        Claim claim = new Claim(
                ticket.card(),
                order,
                attempt.entry.token(),
                attempt.entry.queuedAt(),
                ticket.facts().pullRequest().isPresent());
        BranchChoice.other(attempt, claim).ifPresent(branch -> {
            LOG.info("{} works on {}, because the branch prefix has changed", ticket.key(), branch);
            throw renamed(attempt, branch);
        });
        if (attempt.project.git.call(git -> attempt.project.records.isTakenByPerson(claim))) {
            throw leavePersonsBranch(attempt);
        }
        Authorship authorship = attempt.project.git.call(git -> attempt.project.records.examine(claim));
        if (authorship == Authorship.OWN
                || (authorship == Authorship.UNRECORDED
                        && hasPullRequestToAdopt(attempt, claim.card(), ticket.branch()))) {
            attempt.project.git.run(git -> attempt.project.records.bind(claim));
            return;
        }
        String branch = Admissions.otherBranch(claim.card());
        if (authorship == Authorship.UNRECORDED) {
            attempt.project.git.run(git -> attempt.project.records.branchOff(claim, branch));
        }
        LOG.warn("{} works on {}, because {} holds work that isn't its own", ticket.key(), branch, ticket.branch());
        throw renamed(attempt, branch);
    }

    /** Takes the ticket and its unpushed work to another name. The effect must wait until that is stored. */
    static RetryLater leavePersonsBranch(Attempt attempt) {
        Ticket ticket = attempt.ticket();
        String branch = Admissions.otherBranch(ticket.card());
        attempt.project.git.run(git -> attempt.project.records.move(ticket.branch(), branch));
        LOG.warn("{} works on {}, because {} is someone else's branch", ticket.key(), branch, ticket.branch());
        return renamed(attempt, branch);
    }

    private static RetryLater renamed(Attempt attempt, String branch) {
        Ticket ticket = attempt.ticket();
        attempt.onLoop(state -> {
            ticket.show(ticket.card().toBuilder().branch(branch).build());
            state.save(ticket);
        });
        return RetryLater.because("the ticket has been given another branch");
    }

    /** Whether the effect would stop or drop another card's work, as when a ticket is parked before its first job. */
    static boolean wouldTouchAnothersWork(Attempt attempt) {
        Effect effect = attempt.entry.effect();
        return (effect instanceof StopJob || effect instanceof DropWorktree)
                && attempt.project.records.isAnothers(attempt.ticket().card());
    }

    static boolean hasPullRequestToAdopt(Attempt attempt, Card card, String branch) {
        Instant since = card.createdAt().truncatedTo(ChronoUnit.SECONDS);
        return attempt.project.forge.call(forge -> forge.onBranch(branch)).stream()
                .anyMatch(pr ->
                        pr.state() == PullRequest.State.OPEN && !pr.createdAt().isBefore(since));
    }
}
