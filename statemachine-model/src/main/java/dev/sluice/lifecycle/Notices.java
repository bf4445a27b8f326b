package dev.sluice.lifecycle;

import dev.sluice.fsm.Emit;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.lifecycle.LifecycleFacts.Escalation;
import dev.sluice.lifecycle.LifecycleFacts.Raised;
import dev.sluice.lifecycle.LifecycleFacts.Rework;
import dev.sluice.lifecycle.LifecycleFacts.Setback;
import dev.sluice.port.Lens;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.WriteNote;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.PushRules;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the lifecycle writes for people: on the card, on the pull request, in the chat and in the run note. */
final class Notices {
    static final Emit<LifecycleFacts, Event, Effect> COMMENT_SPAWNED = Emit.of(
            "comment", (facts, event) -> new CommentOnCard("Worker spawned: an agent is planning this ticket.", ""));

    static final Emit<LifecycleFacts, Event, Effect> COMMENT_ESCALATION = Emit.of("comment", (facts, event) -> {
        Setback setback = facts.setback().orElseThrow();
        return new CommentOnCard(
                "Sluice needs a person. " + inert(facts, setback.reason()) + "\n\n" + waysOut(facts),
                setback.detail().isBlank() ? "" : Prose.verbatim(setback.detail()));
    });

    /** Moves are numbered and each escalation makes one, so that number names the escalation. */
    static final Emit<LifecycleFacts, Event, Effect> ASK = Emit.noted(
            "ask",
            (facts, event) -> facts.toBuilder()
                    .escalation(new Escalation(facts.card().moves(), List.of()))
                    .build(),
            (facts, event) -> new Ask(
                    facts.card().moves(),
                    "needs a person. " + facts.setback().orElseThrow().reason() + "\n" + waysOut(facts),
                    facts.setback().orElseThrow().detail()));

    static final Emit<LifecycleFacts, Event, Effect> COMMENT_REVIEW =
            Emit.of("post findings", (facts, event) -> review(facts));

    static final Emit<LifecycleFacts, Event, Effect> FILE_FOLLOW_UP = Emit.noted(
            "file follow-up",
            (facts, event) -> facts.toBuilder().followUpFiled(true).build(),
            (facts, event) -> new FileFollowUp(
                    "Follow-up to " + title(facts),
                    paragraphs(
                            "The review of " + pr(facts) + " found these, and none blocks its merge.",
                            findings(facts, false)),
                    findings(facts, true)));

    static final Emit<LifecycleFacts, Event, Effect> COMMENT_REWORK =
            Emit.of("say what changed", (facts, event) -> rework(facts));

    static final Emit<LifecycleFacts, Event, Effect> COMMENT_LATE_PUSH = Emit.of(
            "report the push",
            (facts, event) -> new CommentOnPr(
                    facts.pr().number(),
                    "Commit " + facts.pr().head() + " was pushed after the review of "
                            + facts.approved().orElseThrow() + ". Sluice won't merge it until it has been reviewed.",
                    ""));

    static final Emit<LifecycleFacts, Event, Effect> WRITE_NOTE =
            Emit.of("write run note", (facts, event) -> new WriteNote(facts.pr().number(), note(facts, event.at())));

    static final Emit<LifecycleFacts, Event, Effect> ALERT_RESUMES =
            alert((facts, event) -> "was moved to Ready a fourth time within an hour, so it waits until "
                    + facts.notBefore().orElseThrow()
                    + ". Check whether an automation on the board keeps moving it.");

    static final Emit<LifecycleFacts, Event, Effect> ALERT_BLOCKER =
            alert((facts, canceled) -> "waits, but " + canceled.summary() + ". Remove the dependency to let it start.");

    static final Emit<LifecycleFacts, Event, Effect> ALERT_MOVE =
            alert((facts, rejected) -> "its card couldn't be moved: " + rejected.summary());

    static final Emit<LifecycleFacts, Event, Effect> ALERT_DEPLOY = alert((facts, event) -> "needs a person. "
            + facts.setback().orElseThrow().reason() + " Its card is left where it was put, outside the lifecycle.");

    private Notices() {}

    static Emit<LifecycleFacts, Event, Effect> commentDone(Policy policy) {
        String ending = policy.watchDeploys() ? ", and its deploy was verified." : ".";
        return Emit.of("comment", (facts, event) -> {
            String commit = facts.pr().mergeCommit().map(id -> " as " + id).orElse("");
            return new CommentOnCard("Done: " + pr(facts) + " was merged" + commit + ending, "");
        });
    }

    /** For the pull request and its squash commit. */
    static String title(LifecycleFacts facts) {
        Brief brief = facts.brief().orElseThrow();
        return brief.key() + ": " + Prose.inert(Prose.line(brief.title(), 200), brief.key());
    }

    /** It refers to the ticket and closes nothing, since the issue stays open until the deploy is verified. */
    static String body(LifecycleFacts facts) {
        return paragraphs("Refs " + facts.brief().orElseThrow().key(), inert(facts, facts.summary()));
    }

    private static String waysOut(LifecycleFacts facts) {
        boolean repeatable = facts.deploy() != Deploy.UNCHECKED
                || facts.pushRefused()
                || (facts.prIs(PullRequest.State.OPEN)
                        && facts.owed().isEmpty()
                        && LifecycleGuards.NO_PUSH_HELD.test(facts, facts));
        return "A reply, in the chat or with `sluice reply`, starts a new run with your words as guidance."
                + (repeatable ? " `sluice retry` repeats only the step that was held." : "")
                + PushRules.wayThrough(facts);
    }

    private static Effect review(LifecycleFacts facts) {
        String lenses = facts.lane().lenses().stream()
                .map(lens -> lens.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        String outcome = facts.approved().isPresent() ? "nothing blocks it" : "it needs changes";
        return new CommentOnPr(
                facts.pr().number(),
                paragraphs(
                        "Agents reviewed commit " + facts.head().orElseThrow() + " for " + lenses + ": " + outcome
                                + ".",
                        findings(facts, false)),
                findings(facts, true));
    }

    /** What the agent says of a fix to a security finding would give the finding away. */
    private static Effect rework(LifecycleFacts facts) {
        Rework cause = facts.owed().orElseThrow();
        String lead = "Commit " + facts.head().orElseThrow()
                + switch (cause) {
                    case FINDINGS -> " answers the review's findings.";
                    case REQUESTED -> " makes the requested changes.";
                    case RED_CI -> " is meant to fix the failing checks.";
                    case CONFLICT -> " merges the base and resolves its conflicts.";
                };
        String said = inert(facts, facts.reworkSummary().orElse(""));
        boolean sensitive = facts.confirmed().stream()
                .anyMatch(raised ->
                        raised.lens() == Lens.SECURITY && raised.finding().blocking());
        return sensitive
                ? new CommentOnPr(facts.pr().number(), lead, said)
                : new CommentOnPr(facts.pr().number(), paragraphs(lead, said), "");
    }

    private static String note(LifecycleFacts facts, Instant now) {
        String particulars = Stream.of(
                        "Pull request: " + pr(facts),
                        "Merge commit: " + facts.pr().mergeCommit().orElse("unknown"),
                        "Started: " + facts.runStartedAt().orElse(now).truncatedTo(ChronoUnit.SECONDS),
                        "Finished: " + now.truncatedTo(ChronoUnit.SECONDS),
                        "Lane: " + facts.lane().name().toLowerCase(Locale.ROOT),
                        "Failed review rounds: " + facts.failedRounds(),
                        "Spent: " + facts.spent())
                .collect(Collectors.joining("\n- ", "- ", ""));
        Brief brief = facts.brief().orElseThrow();
        return paragraphs(
                        "# " + brief.key() + ": " + Prose.line(brief.title(), 200),
                        particulars,
                        section("Guidance", String.join("\n\n", facts.guidance())),
                        section("Plan", facts.plan().orElse("")),
                        section("What changed", facts.summary()),
                        section("Open findings", Prose.list(facts.findings())))
                + "\n";
    }

    private static String section(String heading, String text) {
        return text.isBlank() ? "" : paragraphs("## " + heading, text);
    }

    private static String findings(LifecycleFacts facts, boolean security) {
        return inert(
                facts,
                Prose.list(facts.confirmed().stream()
                        .filter(raised -> (raised.lens() == Lens.SECURITY) == security)
                        .map(Raised::finding)
                        .toList()));
    }

    private static String pr(LifecycleFacts facts) {
        return facts.pr().url().orElse("pull request " + facts.pr().number());
    }

    private static String inert(LifecycleFacts facts, String text) {
        return Prose.inertDescription(text, facts.brief().map(Brief::key).orElse(""));
    }

    private static String paragraphs(String... texts) {
        return Stream.of(texts)
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private static Emit<LifecycleFacts, Event, Effect> alert(BiFunction<LifecycleFacts, Event, String> text) {
        return Emit.of("alert", (facts, event) -> new Alert(text.apply(facts, event)));
    }
}
