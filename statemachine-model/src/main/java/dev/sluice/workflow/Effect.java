package dev.sluice.workflow;

import dev.sluice.port.PullRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Something that a machine wants done for one ticket. Each is safe to repeat, and its outcome comes back as an
 * {@link Event} where that matters. Later releases add kinds of effect.
 */
public sealed interface Effect {
    /** Where an effect goes. One ticket's effects for one destination are carried out in order. */
    enum Destination {
        BOARD,
        FORGE,
        JOBS,
        CHAT,
        /** Applied in the same transaction as the decision. */
        SCHEDULER
    }

    Destination destination();

    /** The effect in a few plain words. */
    String summary();

    /** An effect for {@link Destination#BOARD}. */
    sealed interface ForBoard extends Effect {
        @Override
        default Destination destination() {
            return Destination.BOARD;
        }
    }

    /** An effect for {@link Destination#FORGE}. */
    sealed interface ForForge extends Effect {
        @Override
        default Destination destination() {
            return Destination.FORGE;
        }
    }

    /** An effect for {@link Destination#JOBS}. */
    sealed interface ForJobs extends Effect {
        @Override
        default Destination destination() {
            return Destination.JOBS;
        }
    }

    /** An effect for {@link Destination#CHAT}. */
    sealed interface ForChat extends Effect {
        @Override
        default Destination destination() {
            return Destination.CHAT;
        }
    }

    /** An effect for {@link Destination#SCHEDULER}. */
    sealed interface ForScheduler extends Effect {
        @Override
        default Destination destination() {
            return Destination.SCHEDULER;
        }
    }

    /** Rereads the card, and writes {@code to} only if it is in one of the columns {@code from}. */
    record MoveCard(int number, Column to, List<Column> from) implements ForBoard {
        @Override
        public String summary() {
            return "move the card to " + to.label();
        }
    }

    /** Rereads the card before a step that must not be taken for one that is gone. */
    record ConfirmCard() implements ForBoard {
        @Override
        public String summary() {
            return "reread the card";
        }
    }

    /** Believes nothing of the read that caused it, and has the card read again shortly. */
    record DoubtRead() implements ForScheduler {
        @Override
        public String summary() {
            return "read the card again";
        }
    }

    /** {@code detail}, which may be empty, follows the text unless the board is public. */
    record CommentOnCard(String text, String detail) implements ForBoard {
        @Override
        public String summary() {
            return "comment on the card";
        }
    }

    /** Puts an escalation to the people on the card. {@code detail} follows the text unless the board is public. */
    record AskOnCard(int escalation, String text, String detail) implements ForBoard {
        @Override
        public String summary() {
            return "ask on the card";
        }
    }

    /** Comments on the card, unless Sluice has explained this there before. An automation may give cause again and again. */
    record ExplainOnCard(String text) implements ForBoard {
        @Override
        public String summary() {
            return "explain on the card";
        }
    }

    /** Tells a comment's author why its order isn't obeyed. */
    record RefuseOrder(String reason) implements ForScheduler {
        @Override
        public String summary() {
            return "refuse the order";
        }
    }

    record LinkPr(PullRequest pullRequest) implements ForBoard {
        @Override
        public String summary() {
            return "link the pull request";
        }
    }

    record StartJob(JobOrder order) implements ForJobs {
        @Override
        public String summary() {
            return "start " + order.name();
        }
    }

    /** Ends the job of this number, if it still runs. */
    record StopJob(int job) implements ForJobs {
        @Override
        public String summary() {
            return "stop any job";
        }
    }

    /** Removes the worktree. The branch is kept, unless it was {@code merged}. */
    record DropWorktree(boolean merged) implements ForJobs {
        @Override
        public String summary() {
            return "drop the worktree";
        }
    }

    /**
     * Pushes exactly this commit and opens a pull request for it. An open one from the branch into the base is adopted instead,
     * and so is one in any state, with a number above {@code previous}, that is at this commit or was created {@code since} the run began.
     * {@code detail}, which may be empty, follows the body unless the forge is public.
     */
    record OpenPr(String commit, String title, String body, String detail, boolean draft, Instant since, long previous)
            implements ForForge {
        @Override
        public String summary() {
            return draft ? "open a draft pull request" : "open a pull request";
        }
    }

    /** Has later checks let through what bars this commit. */
    record ApproveCommit(String commit) implements ForJobs {
        @Override
        public String summary() {
            return "approve the commit";
        }
    }

    /** Rereads a pull request now. */
    record ConfirmPr(long number) implements ForForge {
        @Override
        public String summary() {
            return "reread the pull request";
        }
    }

    /** {@code detail}, which may be empty, follows the text unless the forge is public. */
    record CommentOnPr(long number, String text, String detail) implements ForForge {
        @Override
        public String summary() {
            return "comment on the pull request";
        }
    }

    /** Merges the base into the branch and pushes that, if the branch is still at this commit and nothing conflicts. */
    record MergeBase(String commit) implements ForForge {
        @Override
        public String summary() {
            return "merge the base into the branch";
        }
    }

    /** Has the checks that failed for this head run again, where the forge can. Only a later read shows the outcome. */
    record RerunChecks(long number, String commit) implements ForForge {
        @Override
        public String summary() {
            return "run the failed checks again";
        }
    }

    /** Reads the checks of the base that this commit is built on. */
    record ReadBase(String commit) implements ForForge {
        @Override
        public String summary() {
            return "read the base's checks";
        }
    }

    /** Tells a person. The engine adds which ticket it concerns. */
    record Alert(String text) implements ForChat {
        @Override
        public String summary() {
            return "alert";
        }
    }

    /** Holds all dispatch to the ticket's agent: {@code until} a known time, or else until a probe gets through. */
    record HoldAgent(String reason, Optional<Instant> until) implements ForScheduler {
        @Override
        public String summary() {
            return "hold the agent";
        }
    }

    /** Proves that the forge's credentials work, and runs the project's preflight command. */
    record Preflight() implements ForForge {
        @Override
        public String summary() {
            return "run the preflight";
        }
    }

    /** Puts the card last in the board's own order. */
    record DeferCard() implements ForBoard {
        @Override
        public String summary() {
            return "put the card last";
        }
    }

    record AddLabel(long number, String label) implements ForForge {
        @Override
        public String summary() {
            return "add the label " + label;
        }
    }

    record RemoveLabel(long number, String label) implements ForForge {
        @Override
        public String summary() {
            return "remove the label " + label;
        }
    }

    /** {@code detail}, which may be empty, follows the text unless the board is public. */
    record FileFollowUp(String title, String text, String detail) implements ForBoard {
        @Override
        public String summary() {
            return "file a follow-up";
        }
    }

    /** Measures this commit against the base's tip, then rereads the pull request. */
    record Inspect(long number, String commit) implements ForForge {
        @Override
        public String summary() {
            return "inspect the pull request";
        }
    }

    /**
     * Calls the forge once to squash-merge this commit, unless the machine takes {@link Event.MergeDue}.
     *
     * @param vetted whether the host's gates have agreed. If not, and there are any, they are asked instead
     * @param baseTip where the base must still be, if it matters
     * @param byQueue whether the commit is put in the forge's merge queue instead
     */
    record Merge(
            long number,
            String commit,
            String title,
            String body,
            Instant until,
            boolean vetted,
            Optional<String> baseTip,
            boolean byQueue)
            implements ForForge {
        @Override
        public String summary() {
            return byQueue ? "enqueue the pull request" : "merge the pull request";
        }
    }

    /** Takes the pull request out of the forge's merge queue, if it is there. */
    record Dequeue(long number) implements ForForge {
        @Override
        public String summary() {
            return "take the pull request out of the merge queue";
        }
    }

    /** Deletes the merged branch from the repository, if it is still at this commit. */
    record DeleteBranch(String branch, String commit) implements ForForge {
        @Override
        public String summary() {
            return "delete the branch";
        }
    }

    /** Closes the card's issue, and reads the issue and the column back. */
    record CloseIssue() implements ForBoard {
        @Override
        public String summary() {
            return "close the issue";
        }
    }

    /** Archives the card, if it is still in Done. */
    record ArchiveCard() implements ForBoard {
        @Override
        public String summary() {
            return "archive the card";
        }
    }

    /** Saves the Markdown note of the run that merged the pull request of this number. */
    record WriteNote(long number, String text) implements ForJobs {
        @Override
        public String summary() {
            return "write the run note";
        }
    }

    /** Puts an escalation to the operators. {@code detail} follows the text unless the chat is public. */
    record Ask(int escalation, String text, String detail) implements ForChat {
        @Override
        public String summary() {
            return "ask a person";
        }
    }

    /** Reads the card's comments, of which this one is the newest. The engine queues this itself. */
    record ReadCardComments(String latest) implements ForBoard {
        @Override
        public String summary() {
            return "read the card's comments";
        }
    }

    /** Reads a pull request's comments, of which this one is the newest. The engine queues this itself. */
    record ReadPrComments(long number, String latest) implements ForForge {
        @Override
        public String summary() {
            return "read the pull request's comments";
        }
    }

    /** Says what came of a comment's order, in its thread if the board has those. The engine queues this itself. */
    record AcknowledgeOnCard(String thread, String text) implements ForBoard {
        @Override
        public String summary() {
            return "answer a comment";
        }
    }

    /** Fetches an ended job's result. The engine queues this itself, so that it is ordered and retried like any effect. */
    record CollectJob(int job) implements ForJobs {
        @Override
        public String summary() {
            return "collect the job's result";
        }
    }
}
