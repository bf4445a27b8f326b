package dev.sluice.workflow.kit;

import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;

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
