package dev.sluice.lifecycle;

import dev.sluice.fsm.Emit;
import dev.sluice.lifecycle.LifecycleFacts.Raised;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.FileFollowUp;
import dev.sluice.workflow.Effect.WriteNote;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import dev.sluice.workflow.kit.PersonPart;
import dev.sluice.workflow.kit.Proposals;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the lifecycle writes for people: on the card, on the pull request, in the chat and in the run note. */
final class Notices {

    static final Emit<LifecycleFacts, Object, Effect> FILE_FOLLOW_UP = Emit.noted(
            "file follow-up",
            (facts, event) -> facts.toBuilder().followUpFiled(true).build(),
            (facts, event) -> new FileFollowUp(
                    followUpTitle(Proposals.title(facts)),
                    Prose.paragraphs(
                            "The review of " + pr(facts) + " found these, and none blocks its merge.",
                            findings(facts, false)),
                    findings(facts, true)));

    static final Emit<LifecycleFacts, Object, Effect> COMMENT_REWORK =
            Emit.of("say what changed", (facts, event) -> rework(facts));

    static final Emit<LifecycleFacts, Object, Effect> COMMENT_LATE_PUSH = Emit.of(
            "report the push",
            (facts, event) -> new CommentOnPr(
                    facts.pr().number(),
                    "Commit " + facts.pr().head() + " was pushed after the review of "
                            + facts.approved().orElseThrow() + ". Sluice won't merge it until it has been reviewed.",
                    ""));

    static final Emit<LifecycleFacts, Event, Effect> WRITE_NOTE =
            Emit.of("write run note", (facts, event) -> new WriteNote(facts.pr().number(), note(facts, event.at())));

    static final Emit<LifecycleFacts, Object, Effect> ALERT_DEPLOY = PersonPart.alert(
            (facts, event) -> "needs a person. " + facts.setback().orElseThrow().reason()
                    + " Its card is left where it was put, outside the lifecycle.");

    private Notices() {}

    static Emit<LifecycleFacts, Object, Effect> commentReview(Policy policy) {
        return Emit.onFacts("post findings", facts -> review(facts, policy));
    }

    static Emit<LifecycleFacts, Object, Effect> commentDone(Policy policy) {
        String ending = policy.watchDeploys() ? ", and its deploy was verified." : ".";
        return Emit.of("comment", (facts, event) -> {
            String commit = facts.pr().mergeCommit().map(id -> " as " + id).orElse("");
            return new CommentOnCard("Done: " + pr(facts) + " was merged" + commit + ending, "");
        });
    }

    private static String followUpTitle(String title) {
        return (Titles.isConventional(title) ? "chore: follow-up to " : "Follow-up to ") + title;
    }

    private static Effect review(LifecycleFacts facts, Policy policy) {
        String lenses = Stream.concat(
                        facts.lane().lenses().stream().map(lens -> lens.name().toLowerCase(Locale.ROOT)),
                        policy.lenses().stream())
                .collect(Collectors.joining(", "));
        String outcome = facts.approved().isPresent() ? "nothing blocks it" : "it needs changes";
        return new CommentOnPr(
                facts.pr().number(),
                Prose.paragraphs(
                        "Agents reviewed commit " + facts.head().orElseThrow() + " for " + lenses + ": " + outcome
                                + ".",
                        findings(facts, false)),
                findings(facts, true));
    }

    /** What the agent says of a fix to a security finding would give the finding away. */
    private static Effect rework(LifecycleFacts facts) {
        Rework cause = facts.rework().orElseThrow();
        String lead = "Commit " + facts.head().orElseThrow()
                + switch (cause) {
                    case FINDINGS -> " answers the review's findings.";
                    case REQUESTED -> " makes the requested changes.";
                    case RED_CI -> " is meant to fix the failing checks.";
                    case CONFLICT -> " merges the base and resolves its conflicts.";
                    case EDITED -> " follows an edit of the ticket.";
                };
        String said = Proposals.inert(facts, facts.reworkSummary().orElse(""));
        boolean sensitive = facts.confirmed().stream()
                .anyMatch(raised ->
                        raised.mayConcernSecurity() && raised.finding().blocking());
        return sensitive
                ? new CommentOnPr(facts.pr().number(), lead, said)
                : new CommentOnPr(facts.pr().number(), Prose.paragraphs(lead, said), "");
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
        return Prose.paragraphs(
                        "# " + brief.key() + ": " + Prose.line(brief.title(), 200),
                        particulars,
                        section("Guidance", String.join("\n\n", facts.guidance())),
                        section("Plan", facts.plan().orElse("")),
                        section("What changed", facts.summary()),
                        section("Open findings", Prose.list(facts.openFindings())))
                + "\n";
    }

    private static String section(String heading, String text) {
        return text.isBlank() ? "" : Prose.paragraphs("## " + heading, text);
    }

    private static String findings(LifecycleFacts facts, boolean security) {
        return Proposals.inert(
                facts,
                Prose.list(facts.confirmed().stream()
                        .filter(raised -> raised.mayConcernSecurity() == security)
                        .map(Raised::finding)
                        .toList()));
    }

    private static String pr(LifecycleFacts facts) {
        return facts.pr().url().orElse("pull request " + facts.pr().number());
    }
}
