package dev.sluice.workflow.kit;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Request;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BaseReply;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.TicketFacts;
import java.time.Duration;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Merging the base into the branch.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class BasePart<S extends Enum<S>, F extends TicketFacts<F>> {
    public static final Request<TicketFacts<?>, BaseReply, Effect> BASE_MERGE =
            Request.<TicketFacts<?>, Effect>named("base merge").answeredByAny(BaseReply.class);

    public static final Guard<TicketFacts<?>, Object> LACKS_BASE =
            Guard.onFacts("the PR lacks the base", facts -> lacksBase(facts.pr()));

    /** A forge may go on asking for a base merge that has nothing left to merge. */
    private static final Duration REST = Duration.ofMinutes(1);

    private static final Guard<Object, BaseMerged> NOTHING_MERGED =
            Guard.of("nothing to merge", (facts, merged) -> merged.head().equals(merged.commit()));

    private final WorkflowBuilder<S, F> w;

    BasePart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /** All that most workflows need: an open pull request that the forge finds behind or conflicting gets the base. A conflict fails the ticket. */
    public void keepUpToDate(S open) {
        merge(Set.of(open), LACKS_BASE, BasePart::merged);
        conflicts("conflicts", Set.of(open))
            .fails(RowBuilder.because("The pull request conflicts with the base."));
        w.pullRequests.reread("PR read", Set.of(open))
            .stay().update(PullRequestPart::see);
    }

    /** Merges the base in when that is {@code needed}, and rereads the pull request. The rows for {@link #conflicts} are the workflow's own. */
    public void merge(Set<S> from, Guard<? super F, Object> needed, BiFunction<F, BaseMerged, F> merged) {
        w.next("merge the base", from).when(PullRequestPart.SHOWS_HEAD, needed, w.queue.rested())
            .stay().emit(mergeBase());
        reply("asked for the base in vain", from, BaseMerged.class, BaseMerged::commit).when(NOTHING_MERGED, LACKS_BASE)
            .stay().start(QueuePart.REST, (facts, reply) -> reply.at().plus(REST)).emit(PullRequestPart.rereadPr());
        reply("nothing to merge", from, BaseMerged.class, BaseMerged::commit).when(NOTHING_MERGED)
            .stay().emit(PullRequestPart.rereadPr());
        reply("base merged", from, BaseMerged.class, BaseMerged::commit)
            .stay().update(merged).cancel(QueuePart.REST).emit(PullRequestPart.rereadPr());
        reply("pushed to before the base merge", from, BranchMoved.class, BranchMoved::commit)
            .stay().start(QueuePart.REST, (facts, reply) -> reply.at().plus(REST)).emit(PullRequestPart.rereadPr());
        reply("base merge rejected", from, PrRejected.class, PrRejected::commit)
            .fails(RowBuilder.because("The base couldn't be merged into the branch."));
    }
    // spotless:on

    public RowBuilder<S, F, BaseConflicts> conflicts(String name, Set<S> from) {
        return reply(name, from, BaseConflicts.class, BaseConflicts::commit);
    }

    /** Merges the base into the commit that the pull request shows. */
    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> mergeBase() {
        return Emit.<F, Effect>onFacts(
                        "merge base", facts -> new MergeBase(facts.pr().head()))
                .asking(BASE_MERGE);
    }

    /** A clean merge of the base carries the verdict to the new head. */
    public static <F extends TicketFacts<F>> F merged(F facts, BaseMerged merged) {
        return RedCiPart.baseMerged(PushPart.follow(facts, merged.head()), merged)
                .withApproved(facts.approved().filter(merged.commit()::equals).map(reviewed -> merged.head()));
    }

    public static boolean lacksBase(PullRequest pr) {
        return pr.mergeability() == Mergeability.CONFLICTING || pr.mergeability() == Mergeability.BEHIND;
    }

    private <T extends BaseReply> RowBuilder<S, F, T> reply(
            String name, Set<S> from, Class<T> kind, Function<T, String> commit) {
        return w.row(name, from).onReply(BASE_MERGE, kind).when(PushPart.forHead(commit));
    }
}
