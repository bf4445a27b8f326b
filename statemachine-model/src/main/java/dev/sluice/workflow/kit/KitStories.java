package dev.sluice.workflow.kit;

import dev.sluice.workflow.Story;
import dev.sluice.workflow.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The words for the kit's rows, where their event and their target don't say enough. */
final class KitStories {
    private static final Map<String, Story> BY_ROW = new HashMap<>();

    static {
        cards();
        jobs();
        people();
        pullRequests();
        checks();
    }

    private KitStories() {}

    static Optional<Story> of(String row) {
        return Optional.ofNullable(BY_ROW.get(row));
    }

    static String start(Task task) {
        if (!task.builtIn()) {
            return "Sluice calls an agent for the task “" + task.name() + "”.";
        }
        return switch (task.like()) {
            case PREVALIDATE -> "Sluice calls an agent for a first look at the ticket.";
            case PLAN -> "Sluice calls an agent to plan the work.";
            case DEVELOP -> "Sluice calls an agent to work on the change.";
            case REVIEW -> "Sluice calls an agent to review the change.";
            case REFUTE -> "Sluice calls a second agent to challenge a finding of the review.";
            case LESSONS -> "Sluice calls an agent to note what later tickets can learn from this one.";
            case WATCH -> "Sluice starts to watch the deploy.";
        };
    }

    // spotless:off
    private static void cards() {
        routine("The board may be showing an old state of the card, so Sluice reads it again.",
            "doubt the read");
        routine("An earlier move of the card by Sluice landed late.",
            "late write on a stuck card");
        tell("{event}, probably by an earlier move of Sluice's that landed late, so Sluice moves it back.",
            "undo late write");
        routine("{event}, where Sluice moved it.",
            "move seen");
        tell("{event}, so Sluice doesn't make the move that it had planned.",
            "move dropped");
        tell("{event}, but Sluice moves it to where the ticket stands.",
            "overwrite drift");
        tell("{event}. Sluice keeps trying.",
            "move timed out");
        tell("{event}, so Sluice drops the ticket.",
            "card gone");
        routine("{event}.",
            "card gone after the run");
        tell("The card was moved out of the work, so Sluice leaves the ticket alone.",
            "dragged off");
        tell("The card was moved although the ticket hasn't, so Sluice moves it back.",
            "put the card back");
        tell("The ticket's text was edited.",
            "text edited");
        routine("The reviewer was given the edited text.",
            "reviewer has the new text");
        tell("{event}, so a person must read the edit first.",
            "edited by a stranger");
    }

    private static void jobs() {
        tell("Sluice picks the ticket up.",
            "pick up");
        tell("Sluice takes the ticket up again.",
            "take a slot again");
        routine("The wait before the next try is over.",
            "rested");
        tell("{event}, so the ticket waits until a person removes that dependency.",
            "blocker canceled");
        tell("Some of the agent's work couldn't be committed, so the ticket needs a person.",
            "work not kept");
        tell("Some of a stopped job's work couldn't be committed, so its working folder is kept.",
            "stopped job's work not kept");
        routine("A job that was stopped has ended, and its cost is counted.",
            "count a stopped job");
        tell("{event}, so the ticket waits until the agent can work again.",
            "wait for the agent");
        tell("{event}, so Sluice tries again later.",
            "retry later");
        tell("The agent was denied a tool and changed nothing, so the ticket needs a person.",
            "tool denied");
        tell("{event}, so the ticket waits for an answer.",
            "agent needs a person");
        tell("The ticket's budget is spent, so it needs a person.",
            "budget spent", "budget spent before the launch");
        tell("The day's budget is spent, so the job waits for the next day.",
            "wait for the next day's budget");
        tell("The agent left no change, so the ticket needs a person.",
            "no changes");
        tell("The ticket was edited during the review, so the change is reviewed again.",
            "reviewed older text");
        tell("The branch changed during the review, so the new commit is reviewed from the start.",
            "reviewed another commit");
        tell("{event}, and another review with a different focus follows.",
            "next lens");
        tell("{event}, and the workflow doesn't say what follows that, so the ticket needs a person.",
            "no row for the result");
    }

    private static void people() {
        tell("{event} in a comment that Sluice can't obey, and was told why.",
            "refuse the comment");
        tell("{event}, but only an approval lets the held commit through.",
            "a mere yes", "a mere yes in chat");
        tell("{event}, so the ticket starts again with that as guidance.",
            "reply", "reply in chat");
        tell("{event}, so the work ends and the ticket waits for a person.",
            "stop");
        tell("{event} for the held commit.",
            "approve");
        tell("The agent's change has something that mustn't be pushed, so it goes back to the agent.",
            "send back");
        tell("The change touches a protected path or has something that mustn't be pushed, so it is held for a person.",
            "hold the commit");
    }

    private static void pullRequests() {
        routine("Sluice reads the card once more before it pushes.",
            "reread the card before the PR");
        routine("Sluice pushes the branch.",
            "push");
        tell("{event} first, so Sluice goes on from their commit.",
            "follow the new head");
        tell("The ticket was edited after the review, so that review no longer counts.",
            "edited before the PR");
        tell("{event}, although the work had been interrupted meanwhile.",
            "PR opened too late");
        tell("{event}, so Sluice pushes again, with no agent call.",
            "retry the push");
        tell("{event}, so the ticket is done.",
            "merged", "merged meanwhile");
        tell("The pull request was closed without a merge, or given another base, so the ticket needs a person.",
            "PR closed");
        tell("The branch is behind the base branch or conflicts with it, so Sluice merges the base in.",
            "merge the base");
        routine("{event}.",
            "asked for the base in vain", "nothing to merge");
        tell("{event}, so the base branch isn't merged in yet.",
            "pushed to before the base merge");
        tell("The base branch couldn't be merged in, so the ticket needs a person.",
            "base merge rejected");
    }

    private static void checks() {
        tell("A check fails, so Sluice first merges in the base branch, in case that mends it.",
            "merge the base for red CI");
        tell("A check fails, so Sluice has it run again, in case that was chance.",
            "run the checks again");
        tell("The check still fails, so Sluice looks whether it fails on the base branch too.",
            "ask the base");
        tell("The base branch has been mended since, so it is to be merged in again.",
            "base mended");
        tell("The same checks fail on the base branch, so the ticket waits for that to be mended.",
            "base is red", "base is red, already reported");
        tell("The base branch's checks no longer fail, so the ticket goes on.",
            "base recovered");
        tell("The check doesn't fail on the base branch, so the change is at fault.",
            "the change's own failure");
    }
    // spotless:on

    private static void tell(String words, String... rows) {
        List.of(rows).forEach(row -> BY_ROW.put(row, new Story(words, false)));
    }

    private static void routine(String words, String... rows) {
        List.of(rows).forEach(row -> BY_ROW.put(row, new Story(words, true)));
    }
}
