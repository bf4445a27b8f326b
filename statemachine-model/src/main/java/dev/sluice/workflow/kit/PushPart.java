package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.workflow.kit.JobResults.*;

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
            Guard.onFacts("not yet sent back", facts -> !wasSentBack(facts));

    public static final Guard<TicketFacts<?>, Object> PUSH_REFUSED =
            Guard.onFacts("its push was refused", TicketFacts::pushRefused);

    private static final int FORMER_HEADS = 3;

    private static final Guard<Object, JobEnded> BARRED =
            Guard.of("push is barred", (facts, ended) -> barred(ended).isPresent());

    /** Only a person can allow a protected path, and an agent that asks for a person has nothing more to try. */
    private static final Guard<Object, JobEnded> AGENT_CAN_MEND = Guard.of(
            "agent can mend it",
            (facts, ended) -> ended.result().protectedPaths().isEmpty() && !asksForPerson(ended));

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
            .last((facts, ended) -> facts.withBarred(barred(ended)));
    }

    /** Holds any other barred commit for a person. */
    public MachineBuilder<S, F, Event, Effect>.Then<JobEnded> hold(Set<S> from) {
        w.last(() -> w.require(takesApprovals, "pushes.afterApproval(…) must say where a held commit goes once a person approves it"));
        return w.jobs.ended("hold the commit", from).when(BARRED, not(FAILED_JOB)).last((facts, ended) -> facts.withBarred(barred(ended)))
            .fails((facts, ended) -> whyHeld(ended));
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

    /** A pull request for the head that says this of it, and lists the findings unless the forge is public. */
    public static OpenPr proposal(TicketFacts<?> facts, boolean draft, String... paragraphs) {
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

    /** For a pull request and its squash commit: {@code T-1: Add a basket}, or {@code feat: add a basket (T-1)}. */
    public static String title(TicketFacts<?> facts) {
        Brief brief = facts.brief().orElseThrow();
        return Titles.of(brief.key(), brief.title());
    }

    /** It refers to the ticket and closes nothing, since only Sluice says when a ticket is done. */
    public static String body(TicketFacts<?> facts, String text) {
        return Prose.paragraphs("Refs " + facts.brief().orElseThrow().key(), inert(facts, text));
    }

    /** The text, reworded so that no board, forge or bot acts on it. */
    public static String inert(TicketFacts<?> facts, String text) {
        return Prose.inertDescription(text, facts.brief().map(Brief::key).orElse(""));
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
        return wasSentBack(facts) && !said.equals(earlier) ? (earlier + "\n\n" + said).strip() : said;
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

    /** A job that failed may not have got as far as mending what was barred, so the next one is told again. */
    static Optional<BarredCommit> stillBarred(TicketFacts<?> facts, JobEnded ended) {
        return facts.barred().filter(earlier -> FAILED_JOB.test(facts, ended) || BARRED.test(facts, ended));
    }

    /** The next job's history: what last went wrong, and any objections. */
    static Optional<String> history(TicketFacts<?> facts) {
        Optional<String> setback = facts.setback().map(Setback::inFull);
        return !wasSentBack(facts)
                ? setback
                : Optional.of(Prose.paragraphs(
                        setback.orElse(""),
                        "The change can't be pushed as it is: "
                                + objections(facts.barred().orElseThrow()) + "."));
    }

    static boolean wasSentBack(TicketFacts<?> facts) {
        return facts.barred().filter(barred -> !barred.objections().isEmpty()).isPresent();
    }

    private static Optional<BarredCommit> barred(JobEnded ended) {
        JobResult result = ended.result();
        return result.protectedPaths().isEmpty() && result.objections().isEmpty()
                ? Optional.empty()
                : Optional.of(new BarredCommit(result.head(), result.protectedPaths(), result.objections()));
    }

    private static Setback whyHeld(JobEnded ended) {
        BarredCommit barred = barred(ended).orElseThrow();
        List<String> causes = new ArrayList<>();
        if (!barred.protectedPaths().isEmpty()) {
            causes.add("the branch changes protected paths: " + String.join(", ", barred.protectedPaths()));
        }
        if (!barred.objections().isEmpty()) {
            causes.add(objections(barred));
        }
        String plea = asksForPerson(ended)
                ? " The agent needs a person"
                        + JobResults.quotation(answer(ended).text())
                : "";
        return Setback.of("Nothing was pushed, because " + String.join("; and ", causes) + "." + plea);
    }

    private static <F extends TicketFacts<F>> F superseded(F facts, Optional<String> replaced, String head) {
        List<String> heads = Stream.concat(facts.formerHeads().stream(), replaced.stream())
                .filter(commit -> !commit.equals(head))
                .distinct()
                .toList();
        return facts.withFormerHeads(heads.subList(Math.max(0, heads.size() - FORMER_HEADS), heads.size()));
    }

    private static boolean asksForPerson(JobEnded ended) {
        return verdict(Verdict.NEEDS_HUMAN).test(ended, ended);
    }

    private static String objections(BarredCommit barred) {
        return String.join(
                "; ", barred.objections().stream().map(Objection::summary).toList());
    }
}
