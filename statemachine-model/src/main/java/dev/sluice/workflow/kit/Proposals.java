package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.LinkPr;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PushReply;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The text of a ticket's pull request and squash commit, and of whatever else is published about it. */
public final class Proposals {
    private Proposals() {}

    /** A pull request for the head that says this of it, and lists the findings unless the forge is public. */
    public static OpenPr of(TicketFacts<?> facts, boolean draft, String... paragraphs) {
        String findings = facts.findings().isEmpty() ? "" : "Open findings:\n\n" + Prose.list(facts.findings());
        return new OpenPr(
                facts.head().orElseThrow(),
                title(facts),
                body(facts, Prose.paragraphs(paragraphs)),
                inert(facts, findings),
                draft,
                facts.runStartedAt().orElseThrow(),
                facts.pullRequest().map(PullRequest::number).orElse(0L));
    }

    /** The title of a pull request and its squash commit: {@code T-1: Add a basket}, or {@code feat: add a basket (T-1)}. */
    public static String title(TicketFacts<?> facts) {
        Brief brief = facts.brief().orElseThrow();
        return Titles.of(brief.key(), brief.title());
    }

    /** A description that refers to the ticket and closes nothing, since only Sluice says when a ticket is done. */
    public static String body(TicketFacts<?> facts, String text) {
        return Prose.paragraphs("Refs " + facts.brief().orElseThrow().key(), inert(facts, text));
    }

    /** The text, reworded so that no board, forge or bot acts on it. */
    public static String inert(TicketFacts<?> facts, String text) {
        return Prose.inertDescription(text, facts.brief().map(Brief::key).orElse(""));
    }
}
