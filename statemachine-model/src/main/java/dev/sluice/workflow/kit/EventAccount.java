package dev.sluice.workflow.kit;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Commenter;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BaseSeen;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeLapsed;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.MergeVetoed;
import dev.sluice.workflow.Event.MergeVetted;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.PrStranded;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.internal.Prose;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * An event in plain words, whatever a workflow makes of it.
 *
 * @param quote what a person, an agent or a service said with it, which may be empty
 */
record EventAccount(String clause, String quote) {
    private static final int LONGEST_NAMES = 200;

    /** Any event that isn't named here has a summary that is such a clause. */
    static EventAccount of(Event event, Function<Column, String> columns) {
        return ofCard(
                        event,
                        column ->
                                column == Column.UNMAPPED ? "a column that Sluice doesn't use" : columns.apply(column))
                .or(() -> ofWork(event))
                .or(() -> ofBranch(event))
                .or(() -> ofMerge(event))
                .orElseGet(() -> new EventAccount(event.summary(), ""));
    }

    private static Optional<EventAccount> ofCard(Event event, Function<Column, String> name) {
        if (event instanceof CardSeen seen) {
            return plain("the card is in " + name.apply(seen.column()));
        } else if (event instanceof CardConfirmed found) {
            return plain("the card is in " + name.apply(found.column()));
        } else if (event instanceof MoveDone) {
            return plain("the board shows the card where Sluice moved it");
        } else if (event instanceof MoveSkipped skipped) {
            return plain("someone had moved the card to " + name.apply(skipped.found()));
        } else if (event instanceof MoveTimedOut late) {
            return plain("the board didn't answer the move to " + name.apply(late.column()));
        } else if (event instanceof MoveRejected rejected) {
            return quoting("the board refused to move the card", rejected.reason());
        } else if (event instanceof CloseAnswered answer) {
            return plain("the board " + (answer.confirmed() ? "shows" : "doesn't show") + " the issue as closed");
        }
        return Optional.empty();
    }

    private static Optional<EventAccount> ofWork(Event event) {
        if (event instanceof Dispatch) {
            return plain("it is the ticket's turn");
        } else if (event instanceof CycleFound cycle) {
            return plain(
                    cycle.members().size() == 1
                            ? "the ticket waits for itself"
                            : "the tickets " + names(cycle.members()) + " wait for each other");
        } else if (event instanceof JobEnded ended) {
            return quoting(ended.result().outcome(), ended.result().gist());
        } else if (event instanceof JobAborted aborted) {
            return quoting("a job couldn't be run", aborted.reason());
        } else if (event instanceof PreflightEnded ended) {
            return quoting(
                    "the check that work can start " + (ended.failure().isEmpty() ? "passed" : "failed"),
                    ended.failure().orElse(""));
        } else if (event instanceof Commanded order) {
            return quoting(
                    order.by().map(Commenter::name).map(EventAccount::person).orElse("an operator") + " " + act(order),
                    order.text());
        } else if (event instanceof Replied replied) {
            return quoting(
                    person(replied.reply().author()) + " replied in the chat",
                    replied.reply().text());
        } else if (event instanceof Asked) {
            return plain("the question was posted in the chat");
        }
        return Optional.empty();
    }

    private static Optional<EventAccount> ofBranch(Event event) {
        if (event instanceof CommitApproved approved) {
            return plain("commit " + Prose.commit(approved.commit()) + " is approved");
        } else if (event instanceof PrOpened opened) {
            return plain("the change is pushed to pull request "
                    + opened.pullRequest().number());
        } else if (event instanceof PrRejected rejected) {
            return quoting("the branch couldn't be pushed or proposed", rejected.reason());
        } else if (event instanceof PrSeen seen) {
            return plain("pull request " + seen.pullRequest().number() + " " + standing(seen.pullRequest()));
        } else if (event instanceof PrStranded stranded) {
            return quoting("the pull request holds commits that the base branch no longer has", stranded.reason());
        } else if (event instanceof BaseMerged merged) {
            return plain(
                    merged.head().equals(merged.commit())
                            ? "the branch has all of the base branch already"
                            : "the base branch is merged in, with no conflict");
        } else if (event instanceof BaseConflicts conflicts) {
            return plain("the change conflicts with the base branch in " + names(conflicts.files()));
        } else if (event instanceof BaseSeen) {
            return plain("Sluice read the base branch's checks");
        }
        return Optional.empty();
    }

    private static Optional<EventAccount> ofMerge(Event event) {
        if (event instanceof MergeTurn) {
            return plain("it is the pull request's turn to merge");
        } else if (event instanceof Inspected inspected) {
            int lines = inspected.size().lines();
            return plain("the pull request changes " + lines + (lines == 1 ? " line" : " lines"));
        } else if (event instanceof MergeAnswered answer) {
            return quoting(
                    answer.failure().isEmpty() ? "the request to merge was accepted" : "the request to merge failed",
                    answer.failure().orElse(""));
        } else if (event instanceof MergeLapsed) {
            return plain("the base branch moved or Sluice was paused before the merge");
        } else if (event instanceof MergeVetted) {
            return plain("the project's own conditions for a merge are met");
        } else if (event instanceof MergeVetoed vetoed) {
            return quoting("one of the project's own conditions for a merge isn't met", vetoed.summary());
        } else if (event instanceof RequestRejected rejected) {
            return quoting(
                    rejected.reply() == RequestRejected.Awaited.CLOSE
                            ? "the issue couldn't be closed"
                            : "the pull request couldn't be inspected",
                    rejected.reason());
        }
        return Optional.empty();
    }

    private static String act(Commanded order) {
        return switch (order.command()) {
            case REPLY -> "replied";
            case RETRY -> "asked for a retry";
            case REVISE -> "asked for changes";
            case STOP -> "asked Sluice to stop";
            case APPROVE -> "gave an approval";
        };
    }

    private static String standing(PullRequest pr) {
        List<String> failing = pr.checkNames(Check.State.FAILED);
        return switch (pr.state()) {
            case MERGED -> "was merged";
            case CLOSED -> "was closed";
            case OPEN -> "is open" + (failing.isEmpty() ? "" : ", with failing checks (" + names(failing) + ")");
        };
    }

    /** A name may begin a sentence, and mustn't get a capital for that. */
    private static String person(String name) {
        return "a person (" + Prose.line(name, LONGEST_NAMES) + ")";
    }

    private static String names(List<String> names) {
        return Prose.line(String.join(", ", names), LONGEST_NAMES);
    }

    private static Optional<EventAccount> plain(String clause) {
        return quoting(clause, "");
    }

    private static Optional<EventAccount> quoting(String clause, String quote) {
        return Optional.of(new EventAccount(clause, quote));
    }
}
