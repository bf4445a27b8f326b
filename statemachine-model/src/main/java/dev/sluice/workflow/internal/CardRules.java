package dev.sluice.workflow.internal;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.TicketFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Guards, updates and effects that keep a machine from mistaking its own writes for a person's moves. */
public final class CardRules {
    private static final Duration LATE_WRITE_WINDOW = Duration.ofSeconds(60);

    public static final Guard<TicketFacts<?>, CardSeen> FRESH =
            Guard.of("read is fresh", (facts, seen) -> facts.card().isFresh(seen.mark()));

    public static final Guard<TicketFacts<?>, CardSeen> CHANGED = Guard.of(
            "card changed",
            (facts, seen) -> seen.column() != facts.card().column()
                    || facts.card().gone().isPresent());

    /** After a rejected move the card's column is nobody's wish, and trying again would be rejected too. */
    public static final Guard<TicketFacts<?>, CardSeen> NOT_STUCK =
            Guard.of("card is not stuck", (facts, seen) -> !facts.card().stuck() || CHANGED.test(facts, seen));

    public static final Guard<TicketFacts<?>, Object> STUCK =
            Guard.onFacts("card is stuck", facts -> facts.card().stuck());

    public static final Guard<TicketFacts<?>, CardSeen> OWN_LATE_WRITE =
            Guard.of("own late write", (facts, seen) -> isLateWrite(facts.card(), seen));

    public static final Guard<TicketFacts<?>, Object> PRESENT =
            Guard.onFacts("card is present", facts -> facts.card().gone().isEmpty());

    /** A move that was decided for a card already gone ends only by finding it gone again. */
    public static final Guard<TicketFacts<?>, Object> NEWLY_GONE = Guard.onFacts(
            "card was present or being moved",
            facts -> facts.card().gone().isEmpty() || facts.card().move().isPresent());

    public static final Guard<TicketFacts<?>, Object> SETTLED =
            Guard.onFacts("no move is outstanding", facts -> facts.card().move().isEmpty());

    /** The card had drifted before the move was decided, and no poll had told the machine yet. */
    public static final Guard<TicketFacts<?>, MoveSkipped> DRIFTED_EARLIER = Guard.of(
            "card drifted before the move",
            (facts, skipped) -> facts.card().blind() && !skipped.waited() && skipped.found() != Column.UNMAPPED);

    private CardRules() {}

    /** The read found the card in one of these columns. */
    public static Guard<TicketFacts<?>, CardSeen> in(Column first, Column... rest) {
        Set<Column> columns = EnumSet.of(first, rest);
        return Guard.of("card in " + labels(columns), (facts, seen) -> columns.contains(seen.column()));
    }

    /** The card was last known to be in one of these columns. */
    public static Guard<TicketFacts<?>, Object> lastIn(Column first, Column... rest) {
        Set<Column> columns = EnumSet.of(first, rest);
        return Guard.onFacts(
                "card in " + labels(columns),
                facts -> columns.contains(facts.card().column()));
    }

    /** The event is about the outstanding move, not one that it replaced. */
    public static <E> Guard<TicketFacts<?>, E> currentMove(ToIntFunction<E> number) {
        return Guard.of("current move", (facts, event) -> isOutstanding(facts.card(), number.applyAsInt(event)));
    }

    public static <F extends TicketFacts<F>> Emit<F, Event, Effect> move(Column to) {
        return moving("move to " + to.label(), (facts, event) -> request(facts.card(), to, event));
    }

    /** Puts the card back where it was before a late write landed. */
    public static <F extends TicketFacts<F>> Emit<F, CardSeen, Effect> moveBack() {
        return moving(
                "move back",
                (facts, seen) ->
                        request(at(facts.card(), seen.column()), facts.card().column(), seen));
    }

    /** Repeats the skipped move from where the card was found. */
    public static <F extends TicketFacts<F>> Emit<F, MoveSkipped, Effect> moveAgain() {
        return moving("move again", (facts, skipped) -> {
            Column to = facts.card().move().orElseThrow().to();
            return request(at(settled(facts.card(), skipped.mark()), skipped.found()), to, skipped);
        });
    }

    public static <F extends TicketFacts<F>> F see(F facts, CardSeen seen) {
        return facts.withCard(at(pastLateWrites(facts.card(), seen), seen.column()));
    }

    /** Moving a stuck card back would make the column that it was stuck in look like a person's wish. */
    public static <F extends TicketFacts<F>> F seeStillStuck(F facts, CardSeen seen) {
        return facts.withCard(facts.card().toBuilder().column(seen.column()).build());
    }

    public static <F extends TicketFacts<F>> F lose(F facts, CardGone gone) {
        CardSync card = facts.card();
        return facts.withCard(
                card.toBuilder().gone(gone.reason()).move(Optional.empty()).build());
    }

    public static <F extends TicketFacts<F>> F moveDone(F facts, MoveDone done) {
        Column to = facts.card().move().orElseThrow().to();
        return facts.withCard(at(settled(pastLateWrites(facts.card(), done), done.mark()), to));
    }

    /** Leaves the column as it was, so that the read which follows sees a change. */
    public static <F extends TicketFacts<F>> F moveSkipped(F facts, MoveSkipped skipped) {
        return facts.withCard(settled(facts.card(), skipped.mark()));
    }

    public static <F extends TicketFacts<F>> F moveRejected(F facts, MoveRejected rejected) {
        CardSync card = at(settled(facts.card(), rejected.mark()), rejected.found());
        return facts.withCard(card.toBuilder().stuck(true).build());
    }

    public static <F extends TicketFacts<F>> F moveTimedOut(F facts, MoveTimedOut timedOut) {
        Map<Column, Instant> lateWrites = new EnumMap<>(Column.class);
        lateWrites.putAll(facts.card().lateWrites());
        lateWrites.put(timedOut.column(), timedOut.at().plus(LATE_WRITE_WINDOW));
        return facts.withCard(facts.card().toBuilder().lateWrites(lateWrites).build());
    }

    /** A move is wanted until a newer one replaces it, and nothing is written to a card that is gone. */
    public static boolean wants(CardSync card, Effect effect) {
        if (effect instanceof MoveCard move) {
            return isOutstanding(card, move.number());
        }
        return effect.destination() != Effect.Destination.BOARD || card.gone().isEmpty();
    }

    private static <F extends TicketFacts<F>, E> Emit<F, E, Effect> moving(
            String name, BiFunction<F, E, CardSync> request) {
        return Emit.noted(
                name,
                (facts, event) -> facts.withCard(request.apply(facts, event)),
                (facts, event) -> facts.card().move().orElseThrow());
    }

    /** The card may be wherever it was last seen, or wherever a write of Sluice's own that may have landed put it. */
    private static CardSync request(CardSync card, Column to, Event cause) {
        Set<Column> from = EnumSet.of(card.column());
        card.move().ifPresent(replaced -> {
            from.addAll(replaced.from());
            from.add(replaced.to());
        });
        from.addAll(card.lateWrites().keySet());
        from.remove(Column.UNMAPPED);
        int number = card.moves() + 1;
        return card.toBuilder()
                .moves(number)
                .move(new MoveCard(number, to, List.copyOf(from)))
                .blind(!(cause instanceof CardSeen || cause instanceof Dispatch || cause instanceof MoveSkipped))
                .build();
    }

    /** A poll may come after the window has closed, so what counts is when the card changed. */
    private static boolean isLateWrite(CardSync card, CardSeen seen) {
        Instant until = card.lateWrites().get(seen.column());
        return until != null
                && seen.column() != card.column()
                && card.column() != Column.UNMAPPED
                && !clockWentBack(until, seen)
                && (seen.at().isBefore(until) || seen.changedAt().isBefore(until));
    }

    /** A write may land in its window and go unseen for longer, so it is forgotten only on a look after the window. */
    private static CardSync pastLateWrites(CardSync card, Event look) {
        if (card.lateWrites().isEmpty()) {
            return card;
        }
        Map<Column, Instant> open = new EnumMap<>(card.lateWrites());
        open.values().removeIf(until -> !look.at().isBefore(until) || clockWentBack(until, look));
        return card.toBuilder().lateWrites(open).build();
    }

    private static boolean clockWentBack(Instant until, Event look) {
        return until.isAfter(look.at().plus(LATE_WRITE_WINDOW.multipliedBy(2)));
    }

    private static boolean isOutstanding(CardSync card, int move) {
        return card.move().isPresent() && card.move().get().number() == move;
    }

    private static CardSync at(CardSync card, Column column) {
        return card.toBuilder()
                .column(column)
                .gone(Optional.empty())
                .stuck(false)
                .build();
    }

    private static CardSync settled(CardSync card, long mark) {
        return card.toBuilder()
                .move(Optional.empty())
                .blind(false)
                .settledMark(mark)
                .build();
    }

    private static String labels(Set<Column> columns) {
        return columns.stream().map(Column::label).collect(Collectors.joining(" or "));
    }
}
