package dev.sluice.lifecycle;

import static dev.sluice.workflow.internal.Sentences.JOB_RETRIED;

import dev.sluice.workflow.kit.Stories;

/** How the journal tells the lifecycle's own rows, and those of the kit that mean something else here. */
final class LifecycleStories {
    private LifecycleStories() {}

    static void declare(Stories stories) {
        cards(stories);
        orders(stories);
        start(stories);
        work(stories);
        checks(stories);
        review(stories);
        merge(stories);
        mergeQueue(stories);
        finish(stories);
    }

    // spotless:off
    private static void cards(Stories s) {
        s.tell("{event}, probably by the board's own automation, so Sluice moves it back.",
            "undo the board's automation");
        s.tell("A person moved the card to where it waits for people, so any work on it stops.",
            "dragged to Needs Human");
        s.tell("A person closed the card before anything was merged, so Sluice drops the ticket.",
            "dragged to Done");
        s.tell("A person moved the card out of Sluice's hands, so Sluice drops the ticket.",
            "dragged off the lifecycle", "dragged away before any work");
        s.tell("A person moved the card out of Sluice's hands after the merge, so Sluice leaves it there.",
            "dragged off after the merge");
        s.tell("The deploy couldn't be verified, and a person is told. The card stays where someone has moved it.",
            "dragged off, and the deploy failed");
        s.tell("A person moved the card back to review, so the pull request lines up to be merged again.",
            "dragged back to the gates");
        s.tell("A person moved the card on after the merge, so Sluice closes the issue.",
            "dragged to Done once verified");
        s.tell("The card is in a column for work under way, but there is none, so the ticket needs a person.",
            "no owner");
        s.tell("Someone moved the card to another stage's column, so the work stops and the ticket needs a person.",
            "left Planning", "left In progress", "left AI reviewing", "left Building & Deploying");
        s.tell("Someone moved the card to another stage's column, so the merge is held for a person.",
            "held: card still in AI reviewing");
    }

    private static void orders(Stories s) {
        s.tell(JOB_RETRIED,
            "retry the start", "retry the plan", "retry the work", "retry the rework", "retry the review", "retry the refuter", "retry the lessons");
        s.tell("{event}, so Sluice pushes again, with no agent call.",
            "retry the first push");
        s.tell("{event}, so the pull request lines up to be merged again.",
            "retry the gates");
        s.tell("{event}, so Sluice looks at the checks again.",
            "retry the checks", "retry on a red base");
        s.tell("{event}, so the deploy is watched again.",
            "retry the watch");
        s.tell("{event}, so Sluice tries again to close the issue.",
            "retry closing");
        s.tell("{event}.",
            "revise", "revise a held PR");
        s.tell("{event}, so it is to be pushed.",
            "approved before the PR", "approved");
    }

    private static void start(Stories s) {
        s.tell("Sluice picks the ticket up.",
            "select");
        s.tell("{event}, so the ticket waits until the agent can work again.",
            "prevalidation waits for the agent");
        s.tell("{event}.",
            "proceed");
        s.tell("{event}, so the ticket waits for an answer.",
            "prevalidation needs a person", "brainstorm bail");
        s.tell("{event} now, so it goes to the back of the queue.",
            "defer");
        s.tell("{event} again, so it needs a person.",
            "deferred too often");
        s.tell("{event}, so Sluice tries again later.",
            "prevalidation failed", "prevalidation didn't start", "spawn failed");
        s.tell("{event}. That was the last attempt, so the ticket needs a person.",
            "prevalidation failed too often", "spawn failed too often");
        s.tell("Nothing stands in the way, so work on the ticket begins.",
            "flip");
        s.tell("Nothing stands in the way, so work begins anew, and the earlier pull request loses Sluice's labels.",
            "flip, stripping the labels");
        s.routine("The agent has begun to plan.",
            "spawned");
        s.tell("{event}.",
            "plan written");
    }

    private static void work(Stories s) {
        s.tell("Sluice calls an agent to rework the pull request.",
            "rework");
        s.tell("The agent left conflict markers in the files, so it tries again.",
            "conflict markers left");
        s.tell("The agent didn't mend the failing checks or conflicts, so the ticket needs a person.",
            "rework came to nothing");
        s.tell("The agent left nothing new to push, so it tries again.",
            "no changes");
        s.tell("The agent left nothing new to push in its last round, so the ticket needs a person.",
            "no changes in the last round");
        s.tell("{event}, so the change is to be pushed.",
            "developed", "reworked");
        s.routine("Sluice reads the card once more before it pushes.",
            "reread the card before the push");
        s.tell("{event}.",
            "PR opened", "rework pushed", "pushed");
        s.tell("A person asked for changes, so the pull request goes back to the agent.",
            "changes requested");
        s.tell("Someone pushed to the pull request, so Sluice goes on from their commit.",
            "someone pushed");
        s.tell("The ticket was edited, so the change is to be reviewed against the new text.",
            "review the new text", "start the review again");
        s.tell("The ticket was edited, so Sluice calls off the merge.",
            "withdraw the merge");
    }

    private static void checks(Stories s) {
        s.routine("Sluice waits for the pull request's checks.",
            "wait for CI");
        s.tell("No check is failing or awaited, so the review can begin.",
            "green CI");
        s.tell("A check that an earlier commit had hasn't come, so Sluice no longer waits for it.",
            "stop expecting a check");
        s.tell("The checks didn't pass within the time limit, so the ticket needs a person.",
            "checks timed out");
        s.tell("A required check was skipped, so the ticket needs a person.",
            "required check skipped");
        s.tell("{event}, so it goes back to the agent to resolve that.",
            "resolve conflicts");
        s.tell("The pull request goes back to the agent, to mend its failing checks.",
            "red CI");
        s.tell("The checks still fail and the agent has had its tries, so the ticket needs a person.",
            "red CI too often");
        s.routine("The ticket lets others work while it waits for the base branch to be mended.",
            "wait for the base");
        s.tell("A check fails with the latest base, so the pull request gives up its turn to merge.",
            "leave the line");
        s.tell("A check failed in the merge queue, so the pull request is tried there once more.",
            "try the merge queue again");
    }

    private static void review(Stories s) {
        s.tell("Sluice calls an agent to review one aspect of the change.",
            "review");
        s.routine("Every review of this round has ended.",
            "all lenses done");
        s.tell("{event}.",
            "reviewed", "finding refuted", "finding confirmed");
        s.tell("Findings that block the merge still stand, so the pull request goes back to the agent.",
            "blocking findings");
        s.tell("Findings that block the merge still stand after the last round, so the ticket needs a person.",
            "no convergence");
        s.tell("No finding blocks the merge, so the change has passed review.",
            "review passed");
        s.tell("No finding blocks the merge, so the change has passed review. The lesser findings go into a follow-up.",
            "review passed, with a follow-up");
        s.routine("This commit has passed review already.",
            "already reviewed");
        s.tell("The agent had nothing to note for later tickets.",
            "no lessons");
        s.tell("The agent noted what later tickets can learn, and that is to be pushed.",
            "lessons written");
        s.tell("The branch changed while the agent wrote its notes, so the new commit is to be reviewed.",
            "lessons on another commit");
        s.tell("The pull request is labelled as ready, and lines up to be merged.",
            "label merge-ready");
    }

    private static void merge(Stories s) {
        s.tell("The pull request is closed or a draft, so the merge is held for a person.",
            "held: PR open and not a draft");
        s.tell("Someone took off the label that marks the pull request as ready, so the merge is held for a person.",
            "held: merge-ready label still on");
        s.tell("A required check was skipped, so the merge is held for a person.",
            "held: required checks present");
        s.tell("The change touches a protected path, so the merge is held for a person.",
            "held: no protected path touched");
        s.tell("The change is larger than the project allows, so the merge is held for a person.",
            "held: size within the cap");
        s.tell("The pull request is at a commit that nobody has reviewed, so the merge is held for a person.",
            "held: head is the labelled commit");
        s.tell("A condition for the merge wasn't met within the time limit, so the merge is held for a person.",
            "held: a gate stayed shut");
        s.tell("{event}, so the merge is held for a person.",
            "held: the host's gate");
        s.tell("The pull request is still open after every attempt to merge it, so the ticket needs a person.",
            "held: never merged");
        s.routine("A condition for the merge isn't met yet, so Sluice waits.",
            "wait for a gate");
        s.routine("The wait for a condition of the merge is over.",
            "waited for a gate");
        s.tell("The pull request is behind the base branch, so Sluice merges the base in and waits for the checks.",
            "bring up to date");
        s.tell("The base branch moved on each time before the merge, so the ticket needs a person.",
            "overtaken too often");
        s.tell("The pull request lost its approval when the base branch was merged in, so it waits for a new one.",
            "approval dismissed");
        s.tell("The pull request lacks an approval, so it gives up its turn to merge.",
            "approval withdrawn");
        s.tell("{event}, so Sluice checks every condition once more.",
            "turn to merge");
        s.routine("Sluice measures the change against the base branch.",
            "inspect");
        s.routine("{event}.",
            "inspected");
        s.tell("The last look before the merge took too long, so other pull requests go first.",
            "give up the turn");
        s.tell("Every condition is met, so Sluice asks for the merge.",
            "merge");
        s.routine("A condition for the merge is no longer met, so the pull request lines up again.",
            "back to the gates", "a gate shut meanwhile");
        s.routine("The last look before the merge was too long ago, so the pull request lines up again.",
            "gates read too long ago");
        s.tell("The request to merge hit a rate limit, so the pull request lines up again.",
            "merge rate-limited");
        s.tell("{event}, and Sluice looks whether the pull request is merged.",
            "read the merge back");
        s.tell("{event}, so the pull request lines up again.",
            "merge lapsed");
        s.routine("{event}, so Sluice checks the others once more.",
            "read the gates again");
        s.tell("The pull request is still open, so Sluice tries again later.",
            "not merged");
    }

    private static void mergeQueue(Stories s) {
        s.tell("The pull request is in the merge queue.",
            "enqueued");
        s.tell("Sluice makes sure that the pull request is out of the merge queue.",
            "leave the merge queue");
        s.tell("A check failed in the merge queue, which dropped the pull request.",
            "red in the merge queue");
        s.tell("The pull request was removed from the merge queue, so the ticket needs a person.",
            "removed from the merge queue");
        s.tell("A condition for the merge is no longer met, so the pull request can't stay in the merge queue.",
            "a gate shut in the merge queue");
        s.routine("The merge queue doesn't show the pull request, so Sluice waits for it to.",
            "missing from the merge queue");
        s.routine("The merge queue shows the pull request.",
            "seen in the merge queue");
        s.routine("No earlier request can put the pull request in the merge queue any more.",
            "no late entry");
    }

    private static void finish(Stories s) {
        s.tell("The pull request was merged.",
            "merged");
        s.tell("The pull request was merged, and its deploy is to be watched.",
            "merged, to be watched");
        s.tell("A budget is spent, so the verify command alone watches the deploy.",
            "launch the watch with no agent", "no budget to launch the watch");
        s.routine("The deploy is being watched.",
            "watch alive", "watch alive, card in Done");
        s.tell("{event}, so the deploy is unverified and the ticket needs a person.",
            "watch refused");
        s.tell("{event}, so the deploy is watched again later.",
            "watch waits for the agent");
        s.tell("{event}, so the verify command alone watches the deploy.",
            "watch goes on with no agent");
        s.tell("{event}.",
            "watch passed", "watch didn't pass");
        s.tell("The deploy is verified, so the issue can be closed.",
            "deploy healthy");
        s.tell("The deploy couldn't be verified, so the ticket needs a person.",
            "deploy failed");
        s.tell("The watch was cut short, so the deploy counts as unverified.",
            "watch cut short");
        s.routine("Sluice closes the issue.",
            "close the issue");
        s.tell("{event}, so the ticket is done.",
            "done");
        s.tell("{event}, so Sluice tries again later.",
            "close again later");
    }
    // spotless:on
}
