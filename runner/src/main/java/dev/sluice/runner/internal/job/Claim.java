package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import dev.sluice.workflow.JobOrder;
import java.time.Instant;
import java.util.UUID;

/**
 * A ticket's wish to start a job on its card's branch. Keys, branch names and job numbers come round again once a database
 * is restored or lost, so none of them says who made what is there.
 *
 * @param token names the stored decision to start the job, and no other in any database
 * @param hasPullRequest whether the ticket has opened or adopted one from this branch
 */
public record Claim(Card card, JobOrder order, UUID token, Instant decidedAt, boolean hasPullRequest) {
    /** Whose the work on a branch is. */
    public enum Authorship {
        /** The ticket's own or a person's for it, if there is any. */
        OWN,
        /** Perhaps done for this card, but not by the ticket as it is stored. Only an open pull request makes it the ticket's. */
        UNRECORDED,
        ANOTHER_CARDS
    }

    JobId job() {
        return new JobId(card.branch(), order.number());
    }
}
