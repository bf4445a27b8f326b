package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.workflow.kit.BarredCommits.AGENT_CAN_MEND;
import static dev.sluice.workflow.kit.BarredCommits.BARRED;
import static dev.sluice.workflow.kit.JobResults.*;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.workflow.BarredCommit;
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
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Pushing, and what becomes of a commit that the check before a push bars.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class PushPart<S extends Enum<S>, F extends TicketFacts<F>> {
    private static final Request<TicketFacts<?>, PushReply, Effect> PUSH =
            Request.<TicketFacts<?>, Effect>named("push").answeredByAny(PushReply.class);

    public static final Guard<TicketFacts<?>, Object> NOT_SENT_BACK =
            Guard.onFacts("not yet sent back", facts -> !BarredCommits.wasSentBack(facts));

    public static final Guard<TicketFacts<?>, Object> PUSH_REFUSED =
            Guard.onFacts("its push was refused", TicketFacts::pushRefused);

    private static final int FORMER_HEADS = 3;

    private static final Guard<TicketFacts<?>, Object> COMMIT_HELD =
            Guard.onFacts("a commit is held", facts -> facts.barred().isPresent());

    private static final Guard<TicketFacts<?>, Object> APPROVABLE = Guard.onFacts(
            "it has no known secret",
            facts -> facts.barred().filter(BarredCommit::approvable).isPresent());

    private final WorkflowBuilder<S, F> w;
    private boolean takesApprovals;

    PushPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /** All that most workflows need: once a person lets a held commit through, the run goes on in this state, with no new budget. */
    public void afterApproval(S next) {
        approve();
        approved("commit approved")
            .to(next).update((facts, approved) -> facts.withBarred(Optional.empty()).withSetback(Optional.empty()));
    }

    /**
     * Pushes the head once the card has been reread. The row for {@link #opened} is the workflow's own.
     *
     * @param follow takes in a commit that someone else pushed first
     * @return the row for a push that is refused
     */
    public RowBuilder<S, F, PrRejected> push(Set<S> from, Emit<F, Object, Effect> push, BiFunction<F, String, F> follow) {
        w.row("push", from).onReply(CardPart.CARD_READ, CardConfirmed.class)
            .stay().emit(push);
        w.row("follow the new head", from).onReply(PUSH, BranchMoved.class).when(forHead(BranchMoved::commit))
            .stay().update((facts, moved) -> follow.apply(facts, moved.head()));
        return w.row("push rejected", from).onReply(PUSH, PrRejected.class).when(forHead(PrRejected::commit));
    }

    /** A row on the head's having been pushed and proposed. */
    public RowBuilder<S, F, PrOpened> opened(String name, S from) {
        return w.row(name, from).onReply(PUSH, PrOpened.class).when(forHead(PrOpened::commit));
    }

    /** The row that gives the agent one chance to mend a barred commit. It skips a failed job, whose commit is judged after the retry. */
    public RowBuilder<S, F, JobEnded> sendBack(Set<S> from) {
        return w.jobs.ended("send back", from).when(BARRED, not(FAILED_JOB), AGENT_CAN_MEND, NOT_SENT_BACK, w.jobs.budgetLeft())
            .last((facts, ended) -> facts.withBarred(BarredCommits.of(ended)));
    }

    /** Holds any other barred commit for a person. */
    public MachineBuilder<S, F, Event, Effect>.Then<JobEnded> hold(Set<S> from) {
        w.last(() -> w.require(takesApprovals, "pushes.afterApproval(…) must say where a held commit goes once a person approves it"));
        return w.jobs.ended("hold the commit", from).when(BARRED, not(FAILED_JOB)).last((facts, ended) -> facts.withBarred(BarredCommits.of(ended)))
            .fails((facts, ended) -> BarredCommits.whyHeld(ended));
    }

    /** Takes a person's approval. The ticket stays held until that is recorded, so that no push or job can overtake it. */
    @SafeVarargs
    public final void approve(Guard<? super F, Object>... guards) {
        takesApprovals = true;
        w.row("approve", w.deadEnd().state()).on(Command.APPROVE).when(COMMIT_HELD, APPROVABLE).when(guards)
            .stay().emit(Emit.onFacts("approve commit", facts -> new ApproveCommit(facts.barred().orElseThrow().commit())));
    }

    /** A row on that approval's having been recorded. */
    public RowBuilder<S, F, CommitApproved> approved(String name) {
        return w.row(name, w.deadEnd().state()).on(CommitApproved.class)
            .when(Guard.of("the held commit", (facts, approved) -> holds(facts, approved.commit())));
    }
    // spotless:on

    /** Pushes the head, and opens or adopts its pull request. */
    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> openPr(Function<F, OpenPr> proposal) {
        return Emit.<F, Effect>onFacts("push and open PR", proposal).asking(PUSH);
    }

    public static Setback refused(Object facts, PrRejected rejected) {
        return new Setback("The branch couldn't be pushed or proposed.", rejected.reason());
    }

    public static <F> Emit<F, PrOpened, Effect> linkPr() {
        return Emit.of("link PR", (facts, opened) -> new LinkPr(opened.pullRequest()));
    }

    /** Removes the worktree, and keeps the branch. */
    public static <F> Emit<F, Object, Effect> dropWorktree() {
        return Emit.onFacts("drop worktree", facts -> new DropWorktree(false));
    }

    /** The branch has this tip. A new one has had no review. A job that couldn't be collected reports none. */
    public static <F extends TicketFacts<F>> F follow(F facts, String head) {
        return head.isEmpty() || isHead(facts, head)
                ? facts
                : superseded(facts, facts.head(), head)
                        .withHead(head)
                        .withApproved(Optional.empty())
                        .withLensesDone(0);
    }

    /** The push has just succeeded, so a forge that shows another commit is lagging. */
    public static <F extends TicketFacts<F>> F pushed(F facts, PrOpened opened) {
        return superseded(facts, Optional.of(opened.pullRequest().head()), opened.commit())
                .withPullRequest(opened.pullRequest())
                .withRetries(0);
    }

    /** The reply is about the head, not a commit that was asked about earlier. */
    public static <E> Guard<TicketFacts<?>, E> forHead(Function<E, String> commit) {
        return Guard.of("for the head", (facts, reply) -> isHead(facts, commit.apply(reply)));
    }

    public static boolean isHead(TicketFacts<?> facts, String commit) {
        return facts.head().filter(commit::equals).isPresent();
    }

    public static boolean isApproved(TicketFacts<?> facts, String commit) {
        return facts.approved().filter(commit::equals).isPresent();
    }

    public static boolean holds(TicketFacts<?> facts, String commit) {
        return facts.barred().filter(barred -> barred.commit().equals(commit)).isPresent();
    }

    /** The author's account of the change. A job that was sent back tells only of the mending, so the earlier one stays. */
    public static String summary(TicketFacts<?> facts, String earlier, JobEnded ended) {
        String said = answer(ended).text();
        return BarredCommits.wasSentBack(facts) && !said.equals(earlier) ? (earlier + "\n\n" + said).strip() : said;
    }

    /** Keeps that account as the ticket's own summary. */
    public static <F extends TicketFacts<F>> F summarize(F facts, JobEnded ended) {
        return facts.withSummary(summary(facts, facts.summary(), ended));
    }

    /** For people: how a held commit can pass. It is empty, or else starts with a space. */
    public static String wayThrough(TicketFacts<?> facts) {
        return facts.barred()
                .map(barred -> barred.approvable()
                        ? " `sluice diff` shows the change, and `sluice approve` lets commit " + barred.commit()
                                + " through as it is."
                        : " A known secret's value can't be approved, so the agent must take it out.")
                .orElse("");
    }

    private static <F extends TicketFacts<F>> F superseded(F facts, Optional<String> replaced, String head) {
        List<String> heads = Stream.concat(facts.formerHeads().stream(), replaced.stream())
                .filter(commit -> !commit.equals(head))
                .distinct()
                .toList();
        return facts.withFormerHeads(heads.subList(Math.max(0, heads.size() - FORMER_HEADS), heads.size()));
    }
}
