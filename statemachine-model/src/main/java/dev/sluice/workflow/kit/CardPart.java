package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Tick;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.DoubtRead;
import dev.sluice.workflow.Effect.ExplainOnCard;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.TicketFacts;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * Cards and drift: keeps a machine from mistaking its own writes, or a lagging read, for a person's move.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class CardPart<S extends Enum<S>, F extends TicketFacts<F>> {
    /** A deletion leaves no newer date to tell a lagging read by, so an unchanged card must wait to count as restored. */
    private static final Duration ECHO_OF_A_DELETED_CARD = Duration.ofMinutes(1);

    private static final Guard<TicketFacts<?>, CardSeen> UP_TO_DATE =
            Guard.of("read is up to date", (facts, seen) -> !lags(facts, seen));

    public static final Guard<TicketFacts<?>, CardSeen> FRESH = Guard.of(
            "read is fresh", (facts, seen) -> facts.card().isFresh(seen.mark()) && UP_TO_DATE.test(facts, seen));

    public static final Guard<TicketFacts<?>, CardSeen> CHANGED = Guard.of(
            "card changed",
            (facts, seen) -> seen.column() != facts.card().column()
                    || facts.card().gone().isPresent()
                    || facts.card().unread());

    /** After a rejected move the card's column is nobody's wish, and trying again would be rejected too. */
    public static final Guard<TicketFacts<?>, CardSeen> NOT_STUCK =
            Guard.of("card is not stuck", (facts, seen) -> !facts.card().stuck() || CHANGED.test(facts, seen));

    public static final Guard<TicketFacts<?>, Object> PRESENT = Guard.onFacts(
            "card is present",
            facts -> facts.card().gone().isEmpty() && !facts.card().unread());

    /** A move that was decided for a card already gone ends only by finding it gone again. */
    private static final Guard<TicketFacts<?>, Object> NEWLY_GONE = Guard.onFacts(
            "card was present or being moved",
            facts -> facts.card().gone().isEmpty() || facts.card().move().isPresent());

    public static final Guard<TicketFacts<?>, Object> SETTLED =
            Guard.onFacts("no move is outstanding", facts -> facts.card().move().isEmpty());

    /** A read of the card, before a step that must not be taken for one that is gone. */
    public static final Request<TicketFacts<?>, CardConfirmed, Effect> CARD_READ =
            Request.<TicketFacts<?>, Effect>named("card read").answeredByAny(CardConfirmed.class);

    private static final Guard<TicketFacts<?>, Object> STUCK =
            Guard.onFacts("card is stuck", facts -> facts.card().stuck());

    private static final Guard<TicketFacts<?>, CardSeen> OWN_LATE_WRITE =
            Guard.of("own late write", (facts, seen) -> LateWrites.explains(facts.card(), seen));

    private static final Guard<TicketFacts<?>, Object> MOVE_UNSEEN = Guard.onFacts(
            "no read has shown the last move",
            facts ->
                    facts.card().lag().filter(lag -> !lag.untilSeen().isEmpty()).isPresent());

    private static final Guard<TicketFacts<?>, CardConfirmed> FOUND_ELSEWHERE = Guard.of(
            "card is elsewhere",
            (facts, found) -> found.column() != facts.card().column()
                    && !facts.card().lateWrites().containsKey(found.column()));

    /** The card had drifted before the move was decided, and no poll had told the machine yet. */
    private static final Guard<TicketFacts<?>, MoveSkipped> DRIFTED_EARLIER = Guard.of(
            "card drifted before the move",
            (facts, skipped) -> facts.card().blind() && !skipped.waited() && skipped.found() != Column.UNMAPPED);

    private final WorkflowBuilder<S, F> w;
    private boolean follows;

    CardPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /**
     * All that most workflows need. The card goes along with the state. A person starts the ticket again by moving it to the first
     * state's column, and parks it by moving it to Backlog, Done, the column of failures or off the workflow. Other moves are undone.
     */
    public void follow(S parked) {
        w.require(w.meaning(parked).phase() == Phase.RELEASED, "it parks tickets in " + parked + ", whose phase must be RELEASED");
        follows = true;
        Column start = w.meaning(w.initial).column();
        Set<S> owned = w.statesIn(Phase.QUEUED, Phase.WORKING, Phase.AWAITING, Phase.FAILED);
        doubtReads();
        recordReads();
        recordMoves(w.statesIn(Phase.FAILED, Phase.RELEASED, Phase.FINISHED));
        recordGone(w.statesIn(Phase.RELEASED, Phase.FINISHED));
        gone("card gone", owned).cardIsPlaced().to(parked).emit(PushPart.dropWorktree());
        w.edits.follow();
        w.queue.requeueByDrag(w.statesThat(state -> state.column() != start && state.phase() != Phase.FINISHED), QueuePart::restart);
        Set<Column> parking = EnumSet.of(Column.UNMAPPED, Column.BACKLOG, Column.DONE, w.meaning(w.deadEnd().state()).column());
        for (S state : w.statesThat(meaning -> meaning.phase() != Phase.RELEASED && meaning.column() != Column.UNMAPPED)) {
            Column own = w.meaning(state).column();
            Guard<TicketFacts<?>, Object> moved = Guard.onFacts("card left " + w.columnName(own), facts -> facts.card().column() != own);
            Guard<TicketFacts<?>, Object> putAway = Guard.onFacts("card was put away",
                    facts -> state == w.initial || parking.contains(facts.card().column()));
            if (owned.contains(state)) {
                dragged("dragged off", Set.of(state)).when(moved, putAway).to(parked).emit(PushPart.dropWorktree());
            }
            if (state != w.initial) {
                dragged("put the card back", Set.of(state)).when(moved, not(putAway)).stay().emit(move(own), explain(facts -> "Sluice put this card back in " + w.columnName(own) + ", since the ticket is still there."
                        + " To start it again, move it to " + w.columnName(start) + "."));
            }
        }
    }

    /** Sets aside reads that lag, and undoes Sluice's own writes that land late. These come before any other row on a read. */
    public void doubtReads() {
        w.row("doubt the read", w.allBut()).on(CardSeen.class).when(not(UP_TO_DATE))
            .stay().emit(Emit.of("read the card again", (facts, seen) -> new DoubtRead()));
        w.row("late write on a stuck card", w.allBut()).on(CardSeen.class).when(FRESH, PRESENT, OWN_LATE_WRITE, STUCK)
            // Moving it back would make the column that it was stuck in look like a person's wish.
            .stay().update(onCard((card, seen) -> card.toBuilder().column(seen.column()).build()));
        w.row("undo late write", w.allBut()).on(CardSeen.class).when(FRESH, PRESENT, OWN_LATE_WRITE)
            .stay().emit(moveBack(), explainMoveBack());
    }

    /** Notes each fresh read that no earlier row has taken. */
    public void recordReads() {
        w.row("card moved", w.allBut()).on(CardSeen.class).when(FRESH, CHANGED)
            .stay().update(CardPart::see);
        w.row("move seen", w.allBut()).on(CardSeen.class).when(FRESH, MOVE_UNSEEN)
            .stay().update(CardPart::see);
    }

    /** Notes how moves end, and where one that was skipped found the card. A rejected one fails the ticket, unless it is {@code parked}. */
    public void recordMoves(Set<S> parked) {
        skipped("move dropped")
            .stay().update(onCard((card, skipped) -> CardSyncs.foundIn(card, skipped.found())));
        endMoves(parked);
    }

    /** In place of {@link #recordMoves}: overwrites a person's move that came before Sluice's, and leaves any other to the next read. */
    public void overwriteDrift() {
        w.row("overwrite drift", w.allBut()).on(MoveSkipped.class).when(currentMove(MoveSkipped::move), DRIFTED_EARLIER)
            .stay().emit(moveAgain());
        skipped("move dropped")
            .stay();
        endMoves(w.allBut());
    }

    /** A row on the outstanding move's finding the card elsewhere. It ends that move. */
    public RowBuilder<S, F, MoveSkipped> skipped(String name) {
        return w.row(name, w.allBut()).on(MoveSkipped.class).when(currentMove(MoveSkipped::move))
            .first(onCard((card, skipped) -> CardSyncs.settled(card, skipped.mark())));
    }

    /** Notes a card that a read before a push or a merge finds elsewhere, in place of going on. */
    public void recordMovesMeanwhile(Set<S> from) {
        w.row("card moved meanwhile", from).onReply(CARD_READ, CardConfirmed.class).when(FOUND_ELSEWHERE)
            .stay().update(onCard((card, found) -> CardSyncs.foundIn(card, found.column())));
    }

    /** A row on the card's being canceled, archived, deleted or taken out of scope. */
    public RowBuilder<S, F, CardGone> gone(String name, Set<S> from) {
        return w.row(name, from).on(CardGone.class).first(onCard(CardSyncs::lose));
    }

    /** Notes that the card is gone, in states where the work is over. */
    public void recordGone(Set<S> over) {
        gone("card gone after the run", over).when(NEWLY_GONE)
            .stay();
    }

    /** An eventless row that acts on where a person has put the card. */
    public RowBuilder<S, F, Tick> draggedTo(String name, Set<S> from, Column... columns) {
        return dragged(name, from).when(lastIn(columns));
    }

    private RowBuilder<S, F, Tick> dragged(String name, Set<S> from) {
        return w.row(name, from).eventless().when(SETTLED, PRESENT, not(STUCK)).cardIsPlaced();
    }

    private void endMoves(Set<S> parked) {
        Set<S> failing = w.allBut();
        failing.removeAll(parked);
        w.row("move done", w.allBut()).on(MoveDone.class).when(currentMove(MoveDone::move))
            .stay().update(onCard(CardSyncs::moved));
        // A write to Sluice's own board is over when it returns, or when its process ends.
        w.row("move timed out", w.allBut()).on(MoveTimedOut.class).when(Guard.onFacts("board is remote", facts -> !w.policy.localBoard()))
            .stay().update(onCard(LateWrites::add));
        rejected(parked)
            .stay().emit(PersonPart.alert((facts, rejected) -> "its card couldn't be moved: " + rejected.summary()));
        if (!failing.isEmpty()) {
            rejected(failing).fails(RowBuilder.because("The board refused to move the card."));
        }
    }

    private RowBuilder<S, F, MoveRejected> rejected(Set<S> from) {
        return w.row("move rejected", from).on(MoveRejected.class).when(currentMove(MoveRejected::move)).first(onCard(CardSyncs::rejected));
    }
    // spotless:on

    /** The read found the card in one of these columns. */
    public static Guard<Object, CardSeen> in(Column... columns) {
        Set<Column> any = EnumSet.copyOf(List.of(columns));
        return Guard.of("card in " + labels(any), (facts, seen) -> any.contains(seen.column()));
    }

    /** The card was last known to be in one of these columns. */
    public static Guard<TicketFacts<?>, Object> lastIn(Column... columns) {
        Set<Column> any = EnumSet.copyOf(List.of(columns));
        return Guard.onFacts(
                "card in " + labels(any), facts -> any.contains(facts.card().column()));
    }

    public static <F extends TicketFacts<F>> F see(F facts, CardSeen seen) {
        return facts.withCard(CardSyncs.see(facts.card(), seen));
    }

    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> move(Column to) {
        return moving("move to " + to.label(), (card, cause) -> CardSyncs.moving(card, to, cause));
    }

    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> rereadCard() {
        return Emit.<F, Effect>onFacts("reread card", facts -> new ConfirmCard())
                .asking(CARD_READ);
    }

    /** A comment on the card. Whatever in it a board or a bot would act on is reworded. */
    public static <F extends TicketFacts<F>> Emit<F, Object, Effect> comment(Function<F, String> text) {
        return Emit.onFacts("comment", facts -> new CommentOnCard(Proposals.inert(facts, text.apply(facts)), ""));
    }

    /** A comment that is made only once, for a move that Sluice undoes. */
    public static <F> Emit<F, Object, Effect> explain(Function<F, String> text) {
        return Emit.onFacts("explain", facts -> new ExplainOnCard(text.apply(facts)));
    }

    void bringAlong(MachineBuilder<S, F, Event, Effect>.Then<?> row, Column column) {
        if (follows) {
            row.emit(move(column));
        }
    }

    private static boolean lags(TicketFacts<?> facts, CardSeen seen) {
        return seen.recency() == CardSeen.Recency.OLDER
                || facts.card().mayLag(seen.column(), seen.at())
                || (seen.recency() == CardSeen.Recency.SAME
                        && facts.card()
                                .deletedAt()
                                .filter(at ->
                                        Duration.between(at, seen.at()).abs().compareTo(ECHO_OF_A_DELETED_CARD) < 0)
                                .isPresent());
    }

    /** The event is about the outstanding move, not one that it replaced. */
    private static <E> Guard<TicketFacts<?>, E> currentMove(ToIntFunction<E> number) {
        return Guard.of(
                "current move", (facts, event) -> CardSyncs.isOutstanding(facts.card(), number.applyAsInt(event)));
    }

    private Emit<F, CardSeen, Effect> moveBack() {
        return moving(
                "move back",
                (card, seen) -> CardSyncs.moving(
                        CardSyncs.at(LateWrites.landed(card, seen.column()), seen.column()), card.column(), seen));
    }

    /** The move may after all have been a person's, who should know why it was undone. */
    private Emit<F, CardSeen, Effect> explainMoveBack() {
        return Emit.of(
                "comment",
                (facts, seen) -> new CommentOnCard(
                        "An earlier move of this card to " + w.columnName(seen.column())
                                + " timed out and seems to have landed late, so Sluice moved the card back. If the move was yours, make it again.",
                        ""));
    }

    private Emit<F, MoveSkipped, Effect> moveAgain() {
        return moving(
                "move again",
                (card, skipped) -> CardSyncs.moving(
                        CardSyncs.at(CardSyncs.settled(card, skipped.mark()), skipped.found()),
                        card.move().orElseThrow().to(),
                        skipped));
    }

    private static <F extends TicketFacts<F>, E> Emit<F, E, Effect> moving(
            String name, BiFunction<CardSync, E, CardSync> move) {
        return Emit.noted(
                name,
                CardPart.<F, E>onCard(move),
                (facts, cause) -> facts.card().move().orElseThrow());
    }

    private static <F extends TicketFacts<F>, E> BiFunction<F, E, F> onCard(BiFunction<CardSync, E, CardSync> change) {
        return (facts, cause) -> facts.withCard(change.apply(facts.card(), cause));
    }

    private static String labels(Set<Column> columns) {
        return columns.stream().map(Column::label).collect(Collectors.joining(" or "));
    }
}
