package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Tick;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BaseSeen;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.Triage.Blame;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tells whose fault a failing check is before an agent is paid for it. The cheapest question comes first: is it gone on
 * today's base, is it gone on a second run, and does the base fail in the same way?
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class RedCiPart<S extends Enum<S>, F extends TicketFacts<F>> {
    public static final Guard<TicketFacts<?>, Object> RED =
            Guard.onFacts("a check fails", facts -> !facts.failingChecks().isEmpty());
    public static final Guard<TicketFacts<?>, Object> CAUGHT_UP =
            Guard.onFacts("base was merged in", facts -> triage(facts).caughtUp());
    public static final Guard<TicketFacts<?>, Object> RAN_AGAIN = Guard.onFacts(
            "failing checks were run again", facts -> triage(facts).rerun().containsAll(facts.failingChecks()));
    private static final Guard<TicketFacts<?>, Object> UNBLAMED = blamed("nothing is blamed yet", Blame.UNKNOWN);
    public static final Guard<TicketFacts<?>, Object> IN_QUESTION = blamed("base is in question", Blame.IN_QUESTION);
    public static final Guard<TicketFacts<?>, Object> BASE_AT_FAULT = blamed("base is at fault", Blame.BASE);
    public static final Guard<TicketFacts<?>, Object> CHANGE_AT_FAULT = blamed("change is at fault", Blame.CHANGE);

    private static final Guard<TicketFacts<?>, BaseSeen> AWAITED_BASE = Guard.of(
            "awaited read of the base",
            (facts, seen) ->
                    baseRead(facts).filter(new ReadBase(seen.commit())::equals).isPresent());

    private static final Guard<TicketFacts<?>, BaseSeen> FAILS_ON_BASE =
            Guard.of("the same checks fail on the base", (facts, seen) -> allFail(facts, seen.held()));

    private static final Guard<TicketFacts<?>, BaseSeen> BASE_IS_CLEAR = Guard.of(
            "a failing check doesn't fail on the base",
            (facts, seen) -> facts.failingChecks().stream().anyMatch(name -> isClear(name, seen.held())));

    /** A tip that has no checks, or skips this one, may be as red as the commit before it. */
    private static final Guard<TicketFacts<?>, BaseSeen> MENDED_SINCE = Guard.of(
            "a later commit mends the base",
            (facts, seen) -> !seen.newer().isEmpty()
                    && facts.failingChecks().stream()
                            .anyMatch(name -> isClear(name, seen.newer())
                                    && !seen.newer().contains(new Check(name, Check.State.SKIPPED))));

    /** While a later commit is being checked, a person might be told of a failure that has been mended. */
    private static final Guard<TicketFacts<?>, BaseSeen> LATER_RESULT_IN = Guard.of(
            "no later commit of the base is being checked",
            (facts, seen) -> seen.newer().stream().noneMatch(check -> check.state() == Check.State.PENDING)
                    || allFail(facts, seen.newer()));

    private static final Guard<Object, BaseSeen> REPORTED =
            Guard.of("a person has been told", (facts, seen) -> seen.reported());

    /** The states in which the base's checks are read at each poll. */
    final Set<S> readers = new LinkedHashSet<>();

    private final WorkflowBuilder<S, F> w;

    RedCiPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /** The first question: does the check fail with today's base merged in? {@code whileRed} begins a row of a given name. */
    public MachineBuilder<S, F, Event, Effect>.Then<Tick> mergeTheBase(Function<String, RowBuilder<S, F, Tick>> whileRed) {
        return whileRed.apply("merge the base for red CI").when(not(CAUGHT_UP))
            // The merge counts even if it then conflicts or is refused, so that it is tried only once.
            .stay().update((facts, tick) -> caughtUp(facts, true)).emit(BasePart.mergeBase());
    }

    /** The second question: does the check fail twice? */
    public MachineBuilder<S, F, Event, Effect>.Then<Tick> runAgain(Function<String, RowBuilder<S, F, Tick>> whileRed) {
        return whileRed.apply("run the checks again").when(not(RAN_AGAIN))
            .stay().emit(rerunChecks(), PullRequestPart.rereadPr());
    }

    /** The third question: does the check fail on the base too? */
    public MachineBuilder<S, F, Event, Effect>.Then<Tick> askTheBase(Function<String, RowBuilder<S, F, Tick>> whileRed) {
        return whileRed.apply("ask the base").when(UNBLAMED)
            .stay().emit(Emit.noted("read the base's checks", (facts, tick) -> blame(facts, Blame.IN_QUESTION), (facts, tick) -> new ReadBase(facts.triage().commit())));
    }

    /** Blames the base or the change, by the base's checks that {@link #askTheBase} asked for. */
    public void judgeByTheBase(Set<S> from) {
        readers.addAll(from);
        baseSeen("base mended").when(not(BASE_IS_CLEAR), MENDED_SINCE)
            .stay().update((facts, seen) -> fallBehind(blame(facts, Blame.FORMER_BASE)));
        baseSeen("base is red").when(FAILS_ON_BASE, IN_QUESTION, not(REPORTED), LATER_RESULT_IN)
            .stay().update((facts, seen) -> blame(facts, Blame.BASE))
            .emit(PersonPart.alert((facts, seen) -> "waits, because the base is red: " + String.join(", ", facts.failingChecks())
                + " fails there too. No agent is paid for that, and every ticket that waits goes on once the base is mended."
                + " If this ticket is meant to mend it, use sluice revise."), explainWait());
        baseSeen("base is red, already reported").when(FAILS_ON_BASE, IN_QUESTION, REPORTED)
            .stay().update((facts, seen) -> blame(facts, Blame.BASE)).emit(explainWait());
        baseSeen("base recovered").when(BASE_IS_CLEAR, BASE_AT_FAULT)
            .stay().update(RedCiPart::startOver);
        baseSeen("the change's own failure").when(BASE_IS_CLEAR)
            .stay().update((facts, seen) -> blame(facts, Blame.CHANGE));
    }
    // spotless:on

    /** A row on a read of the base's checks. */
    public RowBuilder<S, F, BaseSeen> baseSeen(String name) {
        return w.row(name, readers).on(BaseSeen.class).when(AWAITED_BASE);
    }

    /** The read to repeat at each poll, for as long as the base's checks can decide something. */
    public static Optional<Effect> baseRead(TicketFacts<?> facts) {
        Blame blame = facts.blame();
        return blame == Blame.IN_QUESTION || blame == Blame.BASE
                ? Optional.of(new ReadBase(facts.triage().commit()))
                : Optional.empty();
    }

    public static <F extends TicketFacts<F>> F fallBehind(F facts) {
        return caughtUp(facts, false);
    }

    public static <F extends TicketFacts<F>> F baseMerged(F facts, BaseMerged merged) {
        return merged.head().equals(merged.commit())
                ? facts
                : facts.withTriage(new Triage(merged.head(), true, List.of(), Blame.UNKNOWN));
    }

    public static <F extends TicketFacts<F>> F noteRerun(F facts, Object cause) {
        Triage triage = triage(facts);
        List<String> rerun = Stream.concat(triage.rerun().stream(), facts.failingChecks().stream())
                .distinct()
                .toList();
        return facts.withTriage(new Triage(triage.commit(), triage.caughtUp(), rerun, Blame.UNKNOWN));
    }

    public static <F extends TicketFacts<F>> F startOver(F facts, Object cause) {
        return facts.withTriage(Triage.NONE);
    }

    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> rerunChecks() {
        return Emit.noted(
                "rerun checks",
                RedCiPart::noteRerun,
                (facts, cause) ->
                        new RerunChecks(facts.pr().number(), facts.pr().head()));
    }

    /** Says on the card what about the base the ticket waits for. */
    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> explainWait() {
        return CardPart.explain(facts -> "Pull request " + facts.pr().number() + " waits for "
                + Proposals.inert(facts, waitingFor(facts))
                + ". To give the failure to the agent now, comment `/sluice revise TEXT`.");
    }

    /** For people: what a ticket waits for while the base's checks are read. */
    static String waitingFor(TicketFacts<?> facts) {
        return (facts.blame() == Blame.BASE
                        ? "the base to be mended, since these checks fail there too: "
                        : "the base's checks, to tell whose failure this is: ")
                + String.join(", ", facts.failingChecks());
    }

    private static Triage triage(TicketFacts<?> facts) {
        String head = facts.pullRequest().map(PullRequest::head).orElse("");
        return facts.triage().commit().equals(head) ? facts.triage() : Triage.of(head);
    }

    private static <F extends TicketFacts<F>> F caughtUp(F facts, boolean caughtUp) {
        Triage triage = triage(facts);
        return facts.withTriage(new Triage(triage.commit(), caughtUp, triage.rerun(), triage.blame()));
    }

    private static <F extends TicketFacts<F>> F blame(F facts, Blame blame) {
        Triage triage = triage(facts);
        return facts.withTriage(new Triage(triage.commit(), triage.caughtUp(), triage.rerun(), blame));
    }

    private static Guard<TicketFacts<?>, Object> blamed(String name, Blame blame) {
        return Guard.onFacts(name, facts -> facts.blame() == blame);
    }

    private static boolean allFail(TicketFacts<?> facts, List<Check> onBase) {
        return facts.failingChecks().stream().allMatch(name -> onBase.contains(new Check(name, Check.State.FAILED)));
    }

    /** A check that hasn't shown up may yet, while others run. */
    private static boolean isClear(String name, List<Check> onBase) {
        return onBase.stream()
                .filter(check -> check.name().equals(name))
                .findFirst()
                .map(check -> check.state() == Check.State.PASSED || check.state() == Check.State.SKIPPED)
                .orElseGet(() -> onBase.stream().noneMatch(check -> check.state() == Check.State.PENDING));
    }
}
