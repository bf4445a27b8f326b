package dev.sluice.pipeline;

import dev.sluice.fsm.Emit;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.kit.CardPart;
import dev.sluice.workflow.kit.PersonPart;
import dev.sluice.workflow.kit.Proposals;

/** What the pipeline says on the card, for people who see nothing else. */
final class CardNotices {
    private static final String REVISE = "To ask the agent for changes, comment `/sluice revise TEXT`.";

    static final Emit<PipelineFacts, Object, Effect> ASK =
            PersonPart.askOnCard("Sluice couldn't finish this ticket.", PullRequestRows::canRetry);

    static final Emit<PipelineFacts, Object, Effect> STILL_OPEN =
            CardPart.explain(facts -> "Sluice put this card back, because pull request "
                    + facts.pr().number() + " is still open. " + REVISE
                    + " A review that requests changes works too. To drop the work, close the pull request.");

    static final Emit<PipelineFacts, Object, Effect> ALREADY_MERGED =
            CardPart.explain(facts -> "Sluice put this card back, because pull request "
                    + facts.pr().number() + " is merged. Further changes need a new ticket.");

    static final Emit<PipelineFacts, Object, Effect> NOT_DONE = CardPart.explain(
            facts -> "Sluice put this card back, because the ticket failed and nothing was merged."
                    + " To try again, comment `/sluice reply TEXT`. To close it all the same, cancel or archive it, or first take off the label that Sluice looks for.");

    static final Emit<PipelineFacts, Object, Effect> COMMENT_FLAGGED = Emit.onFacts(
            "comment",
            facts -> leftOpen(
                    facts,
                    "it didn't pass review in " + facts.failedRounds() + " rounds, and is a draft.",
                    Proposals.inert(facts, Prose.list(facts.findings()))));

    static final Emit<PipelineFacts, Object, Effect> COMMENT_NO_CHANGE = Emit.onFacts(
            "comment",
            facts -> leftOpen(facts, "the agent was given its failing checks or conflicts, and changed nothing.", ""));

    static final Emit<PipelineFacts, Object, Effect> COMMENT_CAP =
            Emit.of("comment", (facts, cause) -> leftOpen(facts, ReworkRules.whyAtCap(facts, cause), ""));

    static final Emit<PipelineFacts, PrRejected, Effect> COMMENT_BASE = Emit.of(
            "comment",
            (facts, rejected) -> leftOpen(
                    facts,
                    "the base couldn't be merged into it. To try that again, comment `/sluice retry`.",
                    Prose.verbatim(rejected.reason())));

    private CardNotices() {}

    private static Effect leftOpen(PipelineFacts facts, String why, String detail) {
        return new CommentOnCard(
                "Pull request " + facts.pr().number() + " needs a person: " + Proposals.inert(facts, why) + " "
                        + REVISE,
                detail);
    }
}
