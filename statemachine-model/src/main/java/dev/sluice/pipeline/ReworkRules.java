package dev.sluice.pipeline;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.BasePart;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.JobResults;
import dev.sluice.workflow.kit.PersonPart;
import dev.sluice.workflow.kit.PullRequestPart;
import dev.sluice.workflow.kit.PushPart;
import dev.sluice.workflow.kit.RedCiPart;
import java.util.List;
import java.util.Optional;

/** The guards, updates and effects of the rows that look after an open pull request. */
final class ReworkRules {
    private static final String CAP = "cap";

    static final Guard<PipelineFacts, Object> CAP_NOT_REPORTED =
            Guard.onFacts("cap not yet reported", facts -> !facts.handled().contains(CAP));

    static final Guard<PipelineFacts, PrSeen> NEW_CHANGE_REQUEST = Guard.of(
            "new request for changes",
            (facts, seen) -> !newRequests(facts, seen).isEmpty());

    static final Guard<PipelineFacts, Object> NEW_RED_CI =
            Guard.onFacts("new failing commit", facts -> !facts.handled().contains(trigger("ci", facts.pr())));

    static final Guard<PipelineFacts, PrSeen> NEEDS_BASE = Guard.of(
            "PR conflicts or is behind",
            (facts, seen) ->
                    BasePart.lacksBase(seen.pullRequest()) && isNew(facts, "base", seen) && !waitsForBase(facts, seen));

    static final Guard<PipelineFacts, PrSeen> NEW_PUSH = Guard.of(
            "someone pushed after the review",
            (facts, seen) -> !PushPart.isHead(facts, seen.pullRequest().head()) && isNew(facts, "push", seen));

    static final Guard<PipelineFacts, JobEnded> NOTHING_TO_PUSH = Guard.of(
            "rework changed nothing",
            (facts, ended) -> facts.failedRounds() == 0
                    && ended.result().head().equals(facts.pr().head()));

    static final Emit<PipelineFacts, PrSeen, Effect> REPORT_PUSH = Emit.noted(
            "report push",
            (facts, seen) -> handle(facts, trigger("push", seen.pullRequest())),
            (facts, seen) -> comment(
                    facts,
                    "Commit " + seen.pullRequest().head()
                            + " was pushed after the review, so no agent has reviewed it."));

    static final Emit<PipelineFacts, Object, Effect> REPORT_REWORK = Emit.noted(
            "say what changed",
            (facts, cause) -> endRework(facts),
            (facts, cause) -> comment(
                    facts,
                    (facts.reworkSummary().isEmpty()
                                    ? "This pull request was reviewed again."
                                    : "Sluice reworked this pull request.")
                            + " Commit " + facts.head().orElseThrow()
                            + (facts.headPassed() ? " passed" : " **did not pass**") + " review.\n\n"
                            + facts.reworkSummary()));

    static final Emit<PipelineFacts, JobEnded, Effect> REPORT_NO_CHANGE = Emit.of(
            "say that nothing changed",
            (facts, ended) -> comment(
                    facts,
                    "The agent looked at this again and changed nothing.\n\n"
                            + JobResults.answer(ended).text()));

    /** The same commit triggers no second rework, so the cap's alert would never come. */
    static final Emit<PipelineFacts, Object, Effect> ALERT_NO_CHANGE =
            PersonPart.alert((facts, cause) -> "pull request " + facts.pr().number()
                    + " is left open for a person: the agent was given its failing checks or conflicts, and changed nothing."
                    + " Mend it, or use sluice revise.");

    static final Emit<PipelineFacts, Object, Effect> ALERT_CAP = Emit.noted(
            "alert",
            (facts, cause) -> handle(facts, CAP),
            (facts, cause) -> new Alert("pull request "
                    + facts.pr().number() + " is left open for a person: "
                    + whyAtCap(facts, cause) + " Mend it, or use sluice revise."));

    static final Emit<PipelineFacts, PrRejected, Effect> ALERT_BASE = PersonPart.alert(
            (facts, rejected) -> "the base couldn't be merged into its pull request: " + rejected.reason());

    private ReworkRules() {}

    static String whyAtCap(PipelineFacts facts, Object cause) {
        return (cause instanceof BaseConflicts conflicts
                        ? "it " + conflicts.summary()
                        : "these checks fail: " + String.join(", ", facts.failingChecks()))
                + ". Sluice has reworked it " + facts.unaskedReworks() + " times unasked.";
    }

    static PipelineFacts changesRequested(PipelineFacts facts, PrSeen seen) {
        List<ChangeRequest> requests = newRequests(facts, seen);
        return asked(
                        seePr(facts, seen),
                        requests.stream()
                                .map(request -> request.author() + " requested changes. " + request.text())
                                .toList())
                .addAllHandled(requests.stream().map(ReworkRules::trigger).toList())
                .build();
    }

    static PipelineFacts revise(PipelineFacts facts, Commanded order) {
        return asked(facts, List.of(order.text())).build();
    }

    static PipelineFacts edited(PipelineFacts facts, Object cause) {
        return begin(facts, Rework.EDITED).build();
    }

    static PipelineFacts redCi(PipelineFacts facts, Object cause) {
        return unasked(
                        facts,
                        Rework.RED_CI,
                        "These checks failed on the pull request: " + String.join(", ", facts.failingChecks()))
                .addHandled(trigger("ci", facts.pr()))
                .build();
    }

    static PipelineFacts conflicts(PipelineFacts facts, BaseConflicts conflicts) {
        return unasked(facts, Rework.CONFLICT, "The pull request " + conflicts.summary())
                .build();
    }

    /** A clean merge carries the verdict, if the commit that it went into had one. */
    static PipelineFacts baseMerged(PipelineFacts facts, BaseMerged merged) {
        if (merged.head().equals(merged.commit())) {
            return facts;
        }
        PipelineFacts.Builder next = facts.toBuilder().addHandled("past " + merged.commit());
        if (!PushPart.isHead(facts, merged.commit())) {
            return next.addHandled("push " + merged.head()).build();
        }
        return next.head(merged.head())
                .addReviewCycles(new ReviewCycle(merged.head(), facts.headPassed()))
                .build();
    }

    /** Once the forge finds a commit mergeable, a later conflict of the same commit is news again. */
    static PipelineFacts seePr(PipelineFacts facts, PrSeen seen) {
        PullRequest pr = facts.asOwn(seen.pullRequest());
        PipelineFacts.Builder next = facts.toBuilder().pullRequest(pr);
        if (!BasePart.lacksBase(pr) && pr.mergeability() != Mergeability.UNKNOWN) {
            next.handled(handledBut(facts, trigger("base", pr)));
        }
        return next.build();
    }

    static PipelineFacts noteBaseMerge(PipelineFacts facts, Object cause) {
        return handle(facts, trigger("base", facts.pr()));
    }

    /** Triggers count for one pull request. A forge may show its former head for a while, which must trigger nothing. */
    static PipelineFacts notePr(PipelineFacts facts, PrOpened opened) {
        PipelineFacts.Builder next = facts.toBuilder().pullRequest(opened.pullRequest());
        Optional<PullRequest> same = facts.pullRequest()
                .filter(known -> known.number() == opened.pullRequest().number());
        if (same.isEmpty()) {
            next.handled(List.of()).unaskedReworks(0);
        }
        same.map(PullRequest::head)
                .filter(head -> !head.equals(opened.commit()))
                .ifPresent(head -> next.addHandled("past " + head));
        return next.build();
    }

    static PipelineFacts unchanged(PipelineFacts facts, JobEnded ended) {
        return endRework(facts).withSetback(Optional.empty());
    }

    static PipelineFacts prClosed(PipelineFacts facts, PrSeen seen) {
        return endRework(seePr(facts, seen)).withSetback(Optional.of(PullRequestPart.closed(facts, seen)));
    }

    private static PipelineFacts endRework(PipelineFacts facts) {
        return facts.toBuilder().rework(Optional.empty()).guidance(List.of()).build();
    }

    /** A person has handed the pull request back, and must be told anew if it is left to them again. */
    private static PipelineFacts.Builder asked(PipelineFacts facts, List<String> guidance) {
        return begin(JobPart.newBudget(facts), Rework.REQUESTED)
                .guidance(guidance)
                .handled(handledBut(facts, CAP));
    }

    private static PipelineFacts.Builder unasked(PipelineFacts facts, Rework why, String setback) {
        return begin(facts, why).unaskedReworks(facts.unaskedReworks() + 1).setback(Setback.of(setback));
    }

    private static PipelineFacts.Builder begin(PipelineFacts facts, Rework why) {
        return facts.toBuilder()
                .rework(why)
                .entryPoint(EntryPoint.FULL)
                .failedRounds(0)
                .setback(Optional.empty())
                .reworkSummary("");
    }

    private static Effect comment(PipelineFacts facts, String text) {
        return new CommentOnPr(
                facts.pr().number(),
                Prose.inert(text.strip(), facts.brief().map(Brief::key).orElse("")),
                "");
    }

    private static List<ChangeRequest> newRequests(PipelineFacts facts, PrSeen seen) {
        return seen.pullRequest().changeRequests().stream()
                .filter(request -> !facts.handled().contains(trigger(request)))
                .toList();
    }

    /** More of a red base would only fail again and be reported again. The base is merged in once it is mended. */
    private static boolean waitsForBase(PipelineFacts facts, PrSeen seen) {
        return seen.pullRequest().mergeability() == Mergeability.BEHIND
                && RedCiPart.baseRead(facts).isPresent();
    }

    private static boolean isNew(PipelineFacts facts, String kind, PrSeen seen) {
        return !facts.handled().contains(trigger(kind, seen.pullRequest()))
                && !facts.handled().contains(trigger("past", seen.pullRequest()));
    }

    private static PipelineFacts handle(PipelineFacts facts, String trigger) {
        return facts.toBuilder().addHandled(trigger).build();
    }

    private static List<String> handledBut(PipelineFacts facts, String trigger) {
        return facts.handled().stream().filter(other -> !other.equals(trigger)).toList();
    }

    private static String trigger(String kind, PullRequest pr) {
        return kind + " " + pr.head();
    }

    private static String trigger(ChangeRequest request) {
        return "review " + request.id();
    }
}
