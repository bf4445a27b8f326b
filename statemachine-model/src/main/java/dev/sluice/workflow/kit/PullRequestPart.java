package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Request;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.PrStranded;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a forge shows of the ticket's pull request.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class PullRequestPart<S extends Enum<S>, F extends TicketFacts<F>> {
    public static final Guard<TicketFacts<?>, Object> REWORK_OWED =
            Guard.onFacts("a rework is owed", facts -> facts.rework().isPresent());

    public static final Guard<TicketFacts<?>, Object> UNASKED = Guard.onFacts(
            "rework is for CI or a conflict",
            facts -> facts.rework()
                    .filter(why -> why == Rework.RED_CI || why == Rework.CONFLICT)
                    .isPresent());

    /** How often a pull request goes back to the agent for CI and conflicts together. */
    public static final int MAX_UNASKED_REWORKS = 2;

    public static final Guard<TicketFacts<?>, Object> REWORKS_LEFT =
            Guard.onFacts("reworks left", facts -> facts.unaskedReworks() < MAX_UNASKED_REWORKS);

    /** Only a read shows checks and reviews; what opening a pull request returns does not. */
    public static final Request<TicketFacts<?>, PrSeen, Effect> PR_READ =
            Request.<TicketFacts<?>, Effect>named("PR read").answeredByAny(PrSeen.class);

    public static final Guard<TicketFacts<?>, PrSeen> PR_CHANGED = Guard.of(
            "PR changed", (facts, seen) -> !facts.pullRequest().equals(Optional.of(facts.asOwn(seen.pullRequest()))));

    public static final Guard<TicketFacts<?>, Object> SHOWS_HEAD = Guard.onFacts(
            "PR shows the head", facts -> PushPart.isHead(facts, facts.pr().head()));

    public static final Guard<TicketFacts<?>, PrSeen> FOUND_MERGED = found("PR is merged", PullRequest.State.MERGED);

    public static final Guard<TicketFacts<?>, PrSeen> FOUND_CLOSED =
            found("PR is closed, or has another base", PullRequest.State.CLOSED);

    /** By number, because an old pull request may have had the same branch. */
    private static final Guard<TicketFacts<?>, PrSeen> OUR_PR = Guard.of(
            "this ticket's PR",
            (facts, seen) -> facts.pullRequest()
                    .filter(ours -> ours.number() == seen.pullRequest().number())
                    .isPresent());

    private final WorkflowBuilder<S, F> w;

    PullRequestPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /**
     * All that most workflows need: entering {@code opening} pushes the head and proposes it, for a person to merge. It is a draft unless a
     * review has passed it or a person has approved it.
     */
    public void propose(S opening, S open, S merged) {
        Set<S> unfinished = w.statesThat(state -> state.phase() != Phase.FINISHED);
        w.people.awaitedIn(open);
        w.next("nothing to propose", opening).when(Guard.onFacts("no job has run", facts -> facts.head().isEmpty()))
            .fails("No job has made a change to propose.");
        w.next("reread the card before the PR", opening)
            .stay().emit(CardPart.rereadCard());
        // An edit takes the review away, so a push that was to open a ready pull request is asked again as a draft.
        w.row("edited before the PR", opening).eventless().when(EditPart.EDITED)
            .to(opening).update((facts, tick) -> facts.withEdited(false));
        w.cards.recordMovesMeanwhile(Set.of(opening));
        w.pushes.push(Set.of(opening), PushPart.openPr(PullRequestPart::proposal), PushPart::follow).first((facts, rejected) -> facts.withPushRefused(true))
            .fails(PushPart::refused);
        w.pushes.opened("PR opened", opening)
            .to(open).update(PushPart::pushed).emit(PushPart.linkPr());
        w.row("PR opened too late", unfinished).on(PrOpened.class)
            .stay().update((facts, opened) -> facts.withPullRequest(opened.pullRequest()));
        w.row("retry the push", w.deadEnd().state()).on(Command.RETRY).when(PushPart.PUSH_REFUSED)
            .to(opening).update((facts, order) -> JobPart.newBudget(facts).withPushRefused(false).withSetback(Optional.empty()));
        for (var row : List.of(seen("merged", Set.of(open)), seen("merged meanwhile", w.statesThat(state -> state.phase() != Phase.FINISHED, open)))) {
            row.when(FOUND_MERGED).moveTo(merged).update(PullRequestPart::merged).emit(retireBranch());
        }
        seen("PR closed", Set.of(open)).when(FOUND_CLOSED)
            .fails(PullRequestPart::closed).update(PullRequestPart::see);
        failIfStranded(open);
        w.row("edited while the PR is open", open).eventless().when(EditPart.EDITED)
            .fails("The ticket was edited, and its open pull request was made for the older text.");
        w.last(() -> seen("PR changed", unfinished).when(PR_CHANGED).stay().update(PullRequestPart::see));
    }

    /** A row on any read of the ticket's pull request. */
    public RowBuilder<S, F, PrSeen> seen(String name, Set<S> from) {
        return w.row(name, from).on(PrSeen.class).when(OUR_PR);
    }

    /** A row on the read that {@link #rereadPr} asked for. */
    public RowBuilder<S, F, PrSeen> reread(String name, Set<S> from) {
        return w.row(name, from).onReply(PR_READ, PrSeen.class).when(OUR_PR, Guard.of("read was asked for", (facts, seen) -> seen.asked()));
    }

    /** Warns against merging a pull request that would bring back commits which the base has dropped. They may hold a secret. */
    public void failIfStranded(S open) {
        w.row("PR stranded", open).on(PrStranded.class).when(Guard.of("the PR's head", (facts, stranded) -> facts.pr().head().equals(stranded.commit())))
            .fails(RowBuilder.because("The pull request holds commits that the base no longer has."))
            .emit(Emit.of("warn against merging", (facts, stranded) -> new CommentOnPr(facts.pr().number(),
                "**Don't merge this.** It holds commits that the base no longer has, and no agent has reviewed those.", Prose.verbatim(stranded.reason()))));
    }
    // spotless:on

    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> rereadPr() {
        return Emit.<F, Effect>onFacts(
                        "reread PR", facts -> new ConfirmPr(facts.pr().number()))
                .asking(PR_READ);
    }

    public static <F> Emit<F, Object, Effect> retireBranch() {
        return Emit.onFacts("retire branch", facts -> new DropWorktree(true));
    }

    static <F extends TicketFacts<F>> F see(F facts, PrSeen seen) {
        return facts.withPullRequest(facts.asOwn(seen.pullRequest()));
    }

    /** Merged tickets stay in memory for good, so they let go of their text. */
    public static <F extends TicketFacts<F>> F merged(F facts, PrSeen seen) {
        return see(facts, seen)
                .withBrief(Optional.empty())
                .withSummary("")
                .withGuidance(List.of())
                .withSetback(Optional.empty());
    }

    public static Setback closed(Object facts, PrSeen seen) {
        return Setback.of("Someone closed pull request " + seen.pullRequest().number()
                + " without merging it, or its branch is gone, or it holds commits that the base no longer has.");
    }

    /** For a rework that no failure in the merge queue caused, so that an old one's output stays out of its prompt. */
    public static PullRequest withoutQueue(PullRequest pullRequest) {
        return pullRequest.toBuilder().mergeQueue(Optional.empty()).build();
    }

    private static OpenPr proposal(TicketFacts<?> facts) {
        boolean draft = facts.approved().isEmpty();
        return Proposals.of(facts, draft, draft ? "**Nobody has reviewed this change.**" : "", facts.summary());
    }

    private static Guard<TicketFacts<?>, PrSeen> found(String name, PullRequest.State state) {
        return Guard.of(name, (facts, seen) -> facts.asOwn(seen.pullRequest()).state() == state);
    }
}
