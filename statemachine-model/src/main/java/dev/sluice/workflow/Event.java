package dev.sluice.workflow;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Something that happened to one ticket. Later releases add kinds of event.
 *
 * <p>A <em>mark</em> orders reads against writes without trusting a clock. It is a number that never falls: a read
 * carries the mark at which it began, and a write that ends raises it.
 */
public sealed interface Event {
    /** When the engine learned of it. This is a machine's only source of time. */
    Instant at();

    /** The event in a line of plain words. */
    String summary();

    /** Answers {@link Effect.StartJob}. */
    sealed interface JobReply extends Event {}

    /** Answers {@link Effect.OpenPr}. */
    sealed interface PushReply extends Event {}

    /** Answers {@link Effect.MergeBase}. */
    sealed interface BaseReply extends Event {}

    /** Answers {@link Effect.Inspect}. */
    sealed interface InspectReply extends Event {}

    /** Answers {@link Effect.Merge}. */
    sealed interface MergeReply extends Event {}

    /** Answers {@link Effect.CloseIssue}. */
    sealed interface CloseReply extends Event {}

    /** A read found the card in this column. {@code changedAt} is when the board says that the card got there or, failing that, last changed. */
    record CardSeen(Instant at, long mark, Column column, Instant changedAt, Recency recency) implements Event {
        /** How the date that the board gives the card compares with the last read's. An undated card counts as newer. */
        public enum Recency {
            NEWER,
            SAME,
            OLDER
        }

        public CardSeen {
            // Journal entries of schema 2 have none.
            recency = Objects.requireNonNullElse(recency, Recency.NEWER);
        }

        public CardSeen(Instant at, long mark, Column column, Instant changedAt) {
            this(at, mark, column, changedAt, Recency.NEWER);
        }

        @Override
        public String summary() {
            return "the card is in " + column.label();
        }
    }

    /** The card was canceled, archived or deleted, or left the scope. */
    record CardGone(Instant at, String reason) implements Event {
        /** The reason for a card that the board no longer has at all. */
        public static final String DELETED = "was deleted";

        @Override
        public String summary() {
            return "the card " + reason;
        }
    }

    /** Answers {@link Effect.ConfirmCard}: the card is still there. */
    record CardConfirmed(Instant at, Column column) implements Event {
        @Override
        public String summary() {
            return "the card is still there, in " + column.label();
        }
    }

    /**
     * The board shows the column that the move of this number asked for. The card was {@code foundThere} if nothing had
     * to be written, and is {@code undated} if the board doesn't say when it last changed.
     */
    record MoveDone(Instant at, long mark, int move, boolean foundThere, boolean undated) implements Event {
        /** The usual case: the move was written, to a board that dates its cards. */
        public MoveDone(Instant at, long mark, int move) {
            this(at, mark, move, false, false);
        }

        @Override
        public String summary() {
            return "the board took the move";
        }
    }

    /**
     * Nothing was written, because the card wasn't where the move expected it. If the move hadn't {@code waited}, it was
     * tried as soon as it was decided, so the card must have left before the decision.
     */
    record MoveSkipped(Instant at, long mark, int move, Column found, boolean waited) implements Event {
        @Override
        public String summary() {
            return "the card had been moved to " + found.label();
        }
    }

    /** A write of this column got no clear reply, so it may land later. The move is still being tried. */
    record MoveTimedOut(Instant at, Column column) implements Event {
        @Override
        public String summary() {
            return "no reply to the move to " + column.label();
        }
    }

    /** The board will never take this move. The card stays in {@code found}. */
    record MoveRejected(Instant at, long mark, int move, Column found, String reason) implements Event {
        @Override
        public String summary() {
            return reason;
        }
    }

    /** The scheduler offers the ticket a slot. Its card and blockers have just been read. */
    record Dispatch(Instant at, Brief brief) implements Event {
        @Override
        public String summary() {
            return brief.title();
        }
    }

    /** These tickets, this one among them, block each other. One member is the {@code first} to be told. */
    record CycleFound(Instant at, List<String> members, boolean first) implements Event {
        @Override
        public String summary() {
            return "circular dependency among " + String.join(", ", members);
        }
    }

    /** The ticket waits for one that was canceled. Repeated for as long as that holds. */
    record BlockerCanceled(Instant at, String blocker) implements Event {
        @Override
        public String summary() {
            return "its blocker " + blocker + " was canceled";
        }
    }

    /** A job's result. It also comes for a job that was stopped, with what that had used and left. */
    record JobEnded(Instant at, JobResult result) implements JobReply {
        @Override
        public String summary() {
            return result.summary();
        }
    }

    /** The job of this number can never be started. */
    record JobAborted(Instant at, int job, String reason) implements JobReply {
        @Override
        public String summary() {
            return reason;
        }
    }

    /** Answers {@link Effect.ApproveCommit}. */
    record CommitApproved(Instant at, String commit) implements Event {
        @Override
        public String summary() {
            return "commit " + commit + " may pass";
        }
    }

    /** Answers {@link Effect.OpenPr} for this commit: a pull request was opened or adopted. */
    record PrOpened(Instant at, String commit, PullRequest pullRequest) implements PushReply {
        @Override
        public String summary() {
            return pullRequest.url().orElse("pull request " + pullRequest.number());
        }
    }

    /** Answers {@link Effect.OpenPr} or {@link Effect.MergeBase} for this commit: nothing was pushed, since the branch is now at {@code head}. */
    record BranchMoved(Instant at, String commit, String head) implements PushReply, BaseReply {
        @Override
        public String summary() {
            return "someone pushed to the branch";
        }
    }

    /** Answers {@link Effect.OpenPr} or {@link Effect.MergeBase} for this commit: it can never be pushed or proposed. */
    record PrRejected(Instant at, String commit, String reason) implements PushReply, BaseReply {
        @Override
        public String summary() {
            return reason;
        }
    }

    /** A read found a pull request like this. It is {@code asked} if the read answers {@link Effect.ConfirmPr}. */
    record PrSeen(Instant at, PullRequest pullRequest, boolean asked) implements Event {
        @Override
        public String summary() {
            return "pull request " + pullRequest.number() + " is "
                    + pullRequest.state().name().toLowerCase(Locale.ROOT);
        }
    }

    /** Answers {@link Effect.MergeBase} for this commit: {@code head} is it and a clean merge of the base, and is pushed. */
    record BaseMerged(Instant at, String commit, String head) implements BaseReply {
        @Override
        public String summary() {
            return "the base merged cleanly";
        }
    }

    /** Answers {@link Effect.MergeBase} for this commit: nothing was changed, because these files conflict. */
    record BaseConflicts(Instant at, String commit, List<String> files) implements BaseReply {
        @Override
        public String summary() {
            return "conflicts with the base in " + String.join(", ", files);
        }
    }

    /**
     * Answers {@link Effect.ReadBase} for this commit.
     *
     * @param held the checks on the newest commit of the base that it holds. One that didn't run there has its result from before
     * @param newer the checks on a later commit of the base, usually its tip, if there is one and one of {@code held} has failed or is pending
     * @param reported whether another ticket already waits for the base, so that a person has been told
     */
    record BaseSeen(Instant at, String commit, List<Check> held, List<Check> newer, boolean reported) implements Event {
        @Override
        public String summary() {
            List<Check> latest = newer.isEmpty() ? held : newer;
            return latest.isEmpty()
                    ? "the base has no checks"
                    : latest.stream()
                            .map(check ->
                                    check.name() + " " + check.state().name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.joining(", ", "on the base: ", ""));
        }
    }

    /** Merging the pull request at this commit would bring back commits that the base has dropped. */
    record PrStranded(Instant at, String commit, String reason) implements Event {
        @Override
        public String summary() {
            return reason;
        }
    }

    /**
     * A person's order. If no row takes it, they are told that it doesn't apply.
     *
     * @param by is present if it was given in a comment, and not by an operator's command
     */
    record Commanded(Instant at, Command command, String text, Optional<Commenter> by) implements Event {
        public Commanded(Instant at, Command command, String text) {
            this(at, command, text, Optional.empty());
        }

        @Override
        public String summary() {
            return by.map(Commenter::name).orElse("an operator") + " says "
                    + command.name().toLowerCase(Locale.ROOT) + (text.isBlank() ? "" : ": " + text);
        }
    }

    /** A read found other text than the machine has, and no stranger has had a hand in it. */
    record CardEdited(Instant at, Brief brief) implements Event {
        @Override
        public String summary() {
            return "the ticket's text was edited";
        }
    }

    /**
     * Someone without write access edited the card after it was first queued. It comes before any {@link Dispatch}, and
     * with each read until a row takes it.
     *
     * @param before the text as the machine had it
     * @param brief the text as it is now
     */
    record EditedByStranger(Instant at, Optional<String> author, Optional<Brief> before, Optional<Brief> brief)
            implements Event {
        public EditedByStranger(Instant at) {
            this(at, Optional.empty(), Optional.empty(), Optional.empty());
        }

        @Override
        public String summary() {
            return "someone without write access edited the ticket after it was queued";
        }
    }

    /** The job of this number was launched with newer text than its order has. */
    record JobBriefed(Instant at, int job, Brief brief) implements Event {
        @Override
        public String summary() {
            return "the job was given the new text";
        }
    }

    /** The paid job of this number is next to be launched. It is launched only if no row takes this. */
    record JobDue(Instant at, int job, boolean dayIsSpent) implements Event {
        @Override
        public String summary() {
            return dayIsSpent ? "the job is due, but the day's budget is spent" : "the job is due";
        }
    }

    /** The job of this number was launched. It comes before that job's {@link JobEnded}, and may be repeated. */
    record JobStarted(Instant at, int job) implements Event {
        @Override
        public String summary() {
            return "the job is running";
        }
    }

    /** What the journal records for an eventless row or a timer's. No row takes it. */
    record Pulse(Instant at) implements Event {
        @Override
        public String summary() {
            return "next step";
        }
    }

    /** Answers {@link Effect.Preflight}. */
    record PreflightEnded(Instant at, Optional<String> failure) implements Event {
        @Override
        public String summary() {
            return failure.orElse("the preflight passed");
        }
    }

    /** The state folder has jobs for this card that the database doesn't know, as after a restore. */
    record PastWorkFound(Instant at) implements Event {
        @Override
        public String summary() {
            return "Sluice has worked on this card before";
        }
    }

    /** The scheduler offers the ticket its project's one turn to merge. */
    record MergeTurn(Instant at) implements Event {
        @Override
        public String summary() {
            return "its turn to merge";
        }
    }

    /** Answers {@link Effect.Inspect}. */
    record Inspected(Instant at, PullRequest pullRequest, Size size, Optional<BaseTip> baseTip)
            implements InspectReply {
        @Override
        public String summary() {
            return size.lines() + " changed lines"
                    + (baseTip.filter(tip -> !tip.held()).isPresent() ? ", and behind the base" : "");
        }
    }

    /** Answers {@link Effect.Merge}. With or without a {@code failure}, only a read tells what happened. */
    record MergeAnswered(Instant at, Optional<String> failure, boolean rateLimited) implements MergeReply {
        public MergeAnswered(Instant at, Optional<String> failure) {
            this(at, failure, false);
        }

        @Override
        public String summary() {
            return failure.orElse("the forge took the merge");
        }
    }

    /** The merge whose gates are good {@code until} then is next to be sent. It is sent only if no row takes this. */
    record MergeDue(Instant at, Instant until) implements MergeReply {
        @Override
        public String summary() {
            return "the merge is due";
        }
    }

    /** Answers {@link Effect.Merge}: the forge wasn't called, because the base has moved or an operator has paused Sluice. */
    record MergeLapsed(Instant at) implements MergeReply {
        @Override
        public String summary() {
            return "the gates must be read again";
        }
    }

    /** Answers {@link Effect.Merge}: the host's own gates agree. They may have been slow, so the forge wasn't called yet. */
    record MergeVetted(Instant at) implements MergeReply {
        @Override
        public String summary() {
            return "the host's gates agree";
        }
    }

    /** Answers {@link Effect.Merge}: the forge wasn't called, because one of the host's own gates objects. */
    record MergeVetoed(Instant at, String gate, String reason) implements MergeReply {
        @Override
        public String summary() {
            return gate + ": " + reason;
        }
    }

    /** Answers {@link Effect.CloseIssue}: whether a fresh read shows the issue closed and the card in Done. */
    record CloseAnswered(Instant at, boolean confirmed) implements CloseReply {
        @Override
        public String summary() {
            return confirmed ? "the board shows it closed and done" : "the board doesn't show it closed and done";
        }
    }

    /** The request whose {@code reply} is awaited can never be carried out. */
    record RequestRejected(Instant at, Awaited reply, String reason) implements InspectReply, CloseReply {
        /** The requests that can be rejected in this way. */
        public enum Awaited {
            INSPECTION,
            CLOSE
        }

        @Override
        public String summary() {
            return reason;
        }
    }

    /** Answers {@link Effect.Ask}: replies to the escalation of this number will name these ids. */
    record Asked(Instant at, int escalation, List<String> questions) implements Event {
        @Override
        public String summary() {
            return "the question was posted";
        }
    }

    /** An operator replied in a chat. */
    record Replied(Instant at, Reply reply) implements Event {
        @Override
        public String summary() {
            return reply.author() + " replied: " + reply.text();
        }
    }
}
