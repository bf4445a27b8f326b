package dev.sluice.pipeline;

import static dev.sluice.workflow.internal.Sentences.JOB_RETRIED;
import static dev.sluice.workflow.internal.Sentences.RESUMED_TOO_OFTEN;

import dev.sluice.workflow.Policy;
import dev.sluice.workflow.kit.Stories;

/** How the journal tells the pipeline's own rows, and those of the kit that mean something else here. */
final class PipelineStories {
    private PipelineStories() {}

    static void declare(Stories stories, Policy policy) {
        if (policy.obeyHumanMoves()) {
            obedience(stories);
        }
        cards(stories);
        work(stories);
        pullRequests(stories);
    }

    // spotless:off
    private static void obedience(Stories s) {
        s.tell("{event}, so Sluice stops its work on the ticket.",
            "obey at work", "obey before the PR");
        s.tell("{event}, so Sluice drops the ticket.",
            "obey Done");
        s.tell("{event}, so the ticket is parked.",
            "obey Backlog");
        s.routine("{event}, and Sluice leaves it there.",
            "obey after merge");
        s.tell("{event}, and Sluice leaves it there.",
            "obey before writing");
    }

    private static void cards(Stories s) {
        s.tell("{event}, so the ticket is parked.",
            "pause gate");
        s.tell(RESUMED_TOO_OFTEN,
            "resume later");
        s.tell("{event}, so the ticket is queued.",
            "resume in full", "queued");
        s.tell("{event} and the change has passed review, so the ticket is queued to open its pull request.",
            "resume at PR");
        s.tell("{event}, so the ticket is queued for a review.",
            "resume at review");
        s.tell("{event}, but the pull request is still open, so Sluice moves the card back.",
            "reverse-sync to In Review");
        s.tell("{event}, so Sluice looks whether the pull request was merged.",
            "check PR before reverse-sync");
        s.tell("The pull request isn't merged, so Sluice moves the card back.",
            "reverse-sync from Done");
        s.tell("{event}, but the pull request is merged, so Sluice moves the card back.",
            "reverse-sync to Done");
        s.tell("{event}, but the ticket failed and nothing was merged, so Sluice moves the card back.",
            "reverse-sync to Backlog");
        s.tell("{event}, so Sluice stops its work and drops the ticket.",
            "card gone at work");
        s.tell("{event}, so the ticket is parked.",
            "stop");
    }

    private static void work(Stories s) {
        s.tell("Sluice picks the ticket up, to open its pull request.",
            "pick up at PR");
        s.tell("Sluice picks the ticket up, to have the branch reviewed as it is.",
            "pick up at review");
        s.tell("Sluice picks the ticket up, since it was still queued when its card was moved.",
            "pick up from Done");
        s.tell("The ticket's budget is spent, so it needs a person.",
            "no budget to pick up", "over budget");
        s.tell("{event}, so the ticket is queued for its review.",
            "approved");
        s.tell(JOB_RETRIED,
            "retry the work", "retry the review");
        s.tell("The ticket was edited, so its pull request is to be reviewed against the new text.",
            "edited while the PR is open");
        s.tell("The agent left conflict markers in the files, so it tries again.",
            "conflict markers");
        s.tell("The agent left conflict markers in its last round, so the ticket needs a person.",
            "conflict markers in the last round");
        s.tell("The agent changed nothing about the failing checks or conflicts, so the pull request is left to a person.",
            "left red or conflicting");
        s.tell("{event} and changed nothing, so the pull request stays as it is.",
            "nothing to rework");
        s.tell("The branch has no changes, so the agent tries again.",
            "no changes");
        s.tell("The branch has no changes after the last round, so the ticket needs a person.",
            "no changes in the last round");
        s.tell("The agent changed nothing about the review's findings, so it tries again.",
            "findings left");
        s.tell("The agent changed nothing about the review's findings in its last round, so the change is to be proposed as a draft.",
            "findings left in the last round");
        s.tell("{event}, so a review is next.",
            "developed");
        s.tell("{event}, so it is to be pushed.",
            "review passed");
        s.tell("{event}, but no round is left, so the change is to be proposed as a draft.",
            "last review failed");
        s.tell("{event}, so the work goes back to the agent.",
            "review failed");
    }

    private static void pullRequests(Stories s) {
        s.tell("{event}, and waits for a person to merge it.",
            "ready to merge");
        s.tell("{event} after its new review, and waits for a person to merge it.",
            "reworked");
        s.tell("{event}, but it didn't pass review, so a person must judge it.",
            "flagged", "rework flagged");
        s.tell("The pull request was closed without a merge, or given another base, so the ticket is parked.",
            "PR closed");
        s.tell("The pull request was closed or given another base, so its rework stops and the ticket is parked.",
            "PR closed during rework");
        s.tell("A person requested changes on the pull request, so it is queued for the agent.",
            "changes requested");
        s.tell("{event}, so the pull request is queued for the agent.",
            "revise");
        s.tell("Someone pushed to the pull request, and no agent has reviewed that commit.",
            "pushed after review");
        s.tell("{event}, so it is queued for the agent to resolve that.",
            "conflicts");
        s.tell("{event}, which is left to a person.",
            "conflicts at the cap", "conflicts, already reported");
        s.tell("{event}, so the base branch isn't merged in yet.",
            "pushed before the base merge");
        s.tell("The base branch couldn't be merged into the pull request, which is left to a person.",
            "base merge rejected");
        s.tell("The pull request is queued for the agent, to mend its failing checks.",
            "red CI");
        s.tell("The checks still fail and the agent has had all its tries, so the pull request is left to a person.",
            "red CI at the cap");
        s.tell("The base branch's checks still haven't ended, so a person is told.",
            "the base's checks take too long");
        s.tell("{event}, so the failing checks run again.",
            "retry the checks");
        s.tell("{event}, so Sluice tries again to merge the base branch in.",
            "retry the base merge");
    }
    // spotless:on
}
