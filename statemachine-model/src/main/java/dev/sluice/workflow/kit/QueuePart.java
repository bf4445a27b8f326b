package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.workflow.kit.CardPart.SETTLED;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Timer;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Sentences;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The queue: slots, rests before another try, blockers, and the limit that keeps a board's automation from restarting a
 * ticket without end.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class QueuePart<S extends Enum<S>, F extends TicketFacts<F>> {
    /** The longest rest that Sluice sets by itself. A policy's delays may be longer. */
    public static final Duration LONGEST_REST = Duration.ofHours(1);

    /** The state's next step isn't tried before this. Leaving the state ends it. */
    public static final Timer<TicketFacts<?>> REST = Timer.named("rest");

    public static final Guard<TicketFacts<?>, Object> HOLDS_SLOT =
            Guard.onFacts("holds a slot", TicketFacts::holdsSlot);

    private static final int RESUMES_AN_HOUR = 3;
    private static final Duration HOUR = Duration.ofHours(1);

    private final WorkflowBuilder<S, F> w;

    QueuePart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /** All that most workflows need: a queued ticket that gets a slot goes to this state. */
    public void pickUp(S first) {
        Set<S> resting = w.statesIn(Phase.WORKING);
        Set<S> waiting = w.statesIn(Phase.QUEUED, Phase.WORKING);
        offered("pick up", Set.of(w.initial)).when(CardPart.lastIn(w.meaning(w.initial).column()))
            .to(first).update(QueuePart::beginWork);
        if (!resting.isEmpty()) {
            takeSlotAgain(resting);
        }
        failCycles(waiting);
        reportCanceledBlockers(waiting);
    }

    /** A row on the offer of a slot, to a ticket that has rested. It takes the slot if its target keeps one. */
    public RowBuilder<S, F, Dispatch> offered(String name, Set<S> from) {
        return w.row(name, from).on(Dispatch.class).when(not(HOLDS_SLOT), SETTLED, rested())
            .first((facts, offer) -> facts.withHoldsSlot(true));
    }

    /** For states in which a ticket rests without its slot. */
    public void takeSlotAgain(Set<S> from) {
        offered("take a slot again", from)
            .stay().cancel(REST);
    }

    public void failCycles(Set<S> from) {
        w.row("cycle", from).on(CycleFound.class).when(not(HOLDS_SLOT), SETTLED)
            .fails(QueuePart::cycle);
    }

    public void reportCanceledBlockers(Set<S> from) {
        w.row("blocker canceled", from).on(BlockerCanceled.class)
            .when(Guard.of("not yet reported", (facts, canceled) -> !facts.reportedBlockers().contains(canceled.blocker())))
            .stay().update((facts, canceled) -> facts.withReportedBlockers(plus(facts.reportedBlockers(), canceled.blocker())))
            .emit(PersonPart.alert((facts, canceled) -> "waits, but " + canceled.summary() + ". Remove the dependency to let it start."),
                Emit.of("comment", (facts, canceled) -> new CommentOnCard(
                    "This ticket waits for one that was canceled. Remove the dependency to let it start.", Prose.verbatim(canceled.summary()))));
    }

    /** A move to the first state's column queues the ticket there, with the facts that {@code requeue} leaves. */
    public void requeueByDrag(Set<S> from, UnaryOperator<F> requeue) {
        Column start = w.meaning(w.initial).column();
        w.stories.suggest("dragged to " + start.label() + " too often", Sentences.RESUMED_TOO_OFTEN);
        w.stories.suggest("dragged to " + start.label(), "The card was moved back to the start, so the ticket is queued for a new run.");
        resumeLater(w.cards.draggedTo("dragged to " + start.label() + " too often", from, start))
            .update((facts, tick) -> requeue.apply(facts));
        resume(w.cards.draggedTo("dragged to " + start.label(), from, start))
            .update((facts, tick) -> requeue.apply(facts));
    }

    /** Ends a row by which a move of the card queues the ticket again. */
    public <T> MachineBuilder<S, F, Event, Effect>.Then<T> resume(RowBuilder<S, F, T> row) {
        return row.to(w.initial).update((facts, cause) -> resumedAt(facts, RowBuilder.timeOf(cause)));
    }

    /** Ends a row for a fourth resume within an hour: the ticket is queued, but rests until that hour is over. */
    public <T> MachineBuilder<S, F, Event, Effect>.Then<T> resumeLater(RowBuilder<S, F, T> row) {
        return row.when(Guard.of("three resumes within the hour, on a remote board", (facts, cause) -> !w.policy.localBoard()
                    && facts.resumes().size() >= RESUMES_AN_HOUR && RowBuilder.timeOf(cause).isBefore(facts.resumes().get(0).plus(HOUR))))
            .to(w.initial)
            .update((facts, cause) -> resumedAt(facts, Collections.min(List.of(facts.resumes().get(0), RowBuilder.timeOf(cause))).plus(HOUR)))
            .start(REST, (facts, cause) -> facts.resumes().get(facts.resumes().size() - 1))
            .emit(PersonPart.alert((facts, cause) -> "resumed a fourth time within an hour, so it waits until "
                    + Prose.time(facts.waits().deadline(REST).orElseThrow()) + ". Check whether an automation on the board keeps moving it."),
                CardPart.comment(facts -> "This card was queued a fourth time within an hour, so it waits until " + Prose.time(facts.waits().deadline(REST).orElseThrow()) + "."));
    }

    void addLastRows() {
        w.allBut().forEach(state -> w.machine.owner(state, REST));
        w.machine.row("rested").from(w.allBut()).after(REST).stay();
    }
    // spotless:on

    /** A guard that holds from the rest's deadline on, whether or not anything has woken the machine. */
    public Guard<TicketFacts<?>, Object> rested() {
        Duration longest = longestRest(w.policy);
        return Guard.of(
                "rest is over",
                (facts, cause) -> facts.waits()
                        .deadline(REST)
                        .map(end -> isOver(end, RowBuilder.timeOf(cause), longest))
                        .orElse(true));
    }

    /** Takes in the card's text. A retry or a rework belongs to the same run. */
    public static <F extends TicketFacts<F>> F beginWork(F facts, Dispatch offer) {
        return facts.withBrief(Optional.of(offer.brief()))
                .withRunStartedAt(facts.runStartedAt().or(() -> Optional.of(offer.at())));
    }

    /** A person starts the ticket again, so its budget and its counters start again too. */
    public static <F extends TicketFacts<F>> F restart(F facts) {
        return JobPart.newBudget(facts)
                .withRunStartedAt(Optional.empty())
                .withRetries(0)
                .withFailedRounds(0)
                .withLensesDone(0)
                .withPushRefused(false);
    }

    public static Setback cycle(Object facts, CycleFound cycle) {
        return Setback.of("It can never start, because of a " + cycle.summary() + ".");
    }

    /** A wait that ends far later than it could was set by a clock that has since been put back, and is over too. */
    static boolean isOver(Instant end, Instant now, Duration longest) {
        return !now.isBefore(end) || Duration.between(now, end).compareTo(longest.multipliedBy(2)) > 0;
    }

    static Duration longestRest(Policy policy) {
        return Stream.of(
                        policy.rateLimitDelays(),
                        policy.schemaInvalidDelays(),
                        policy.timeoutDelays(),
                        policy.networkDelays(),
                        List.of(policy.deferDelay(), LONGEST_REST))
                .flatMap(List::stream)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    static <T> List<T> plus(List<T> list, T more) {
        return Stream.concat(list.stream(), Stream.of(more)).toList();
    }

    private F resumedAt(F facts, Instant at) {
        List<Instant> all = plus(facts.resumes(), at);
        return facts.withResumes(all.subList(Math.max(0, all.size() - RESUMES_AN_HOUR), all.size()));
    }
}
