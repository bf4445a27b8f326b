package dev.sluice.workflow.kit;

import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.CardSync.Lag;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How reads and moves change what is known of a card. */
final class CardSyncs {
    private CardSyncs() {}

    static CardSync see(CardSync known, CardSeen seen) {
        CardSync card = LateWrites.expire(known, seen);
        // A read that is believed is no older than the last move, though the next one may come from another replica.
        Optional<Lag> lag = card.lag().map(last -> new Lag(last.movedAt(), last.left(), List.of()));
        return at(card.toBuilder().lag(lag).build(), seen.column());
    }

    static CardSync lose(CardSync card, CardGone gone) {
        return card.toBuilder()
                .gone(gone.reason())
                .deletedAt(Optional.of(gone.at()).filter(at -> gone.reason().equals(CardGone.DELETED)))
                .move(Optional.empty())
                .build();
    }

    static CardSync moved(CardSync known, MoveDone done) {
        Column to = known.move().orElseThrow().to();
        CardSync card = LateWrites.expire(known, done);
        if (done.foundThere() && card.column() != to) {
            card = LateWrites.landed(card, to);
        }
        return at(settled(done.undated() ? lagging(card, done) : card, done.mark()), to);
    }

    static CardSync rejected(CardSync card, MoveRejected rejected) {
        return at(settled(card, rejected.mark()), rejected.found()).toBuilder()
                .stuck(true)
                .build();
    }

    static CardSync foundIn(CardSync card, Column column) {
        return card.toBuilder().column(column).stuck(false).build();
    }

    /** The card may be wherever it was last seen, or wherever a write of Sluice's own that may have landed put it. */
    static CardSync moving(CardSync card, Column to, Object cause) {
        Set<Column> from = EnumSet.of(card.column());
        card.move().ifPresent(replaced -> {
            from.addAll(replaced.from());
            from.add(replaced.to());
        });
        from.addAll(card.lateWrites().keySet());
        from.remove(Column.UNMAPPED);
        int number = card.moves() + 1;
        boolean repeats = card.move().filter(replaced -> replaced.to() == to).isPresent();
        return (repeats ? LateWrites.mayHaveRewritten(card, to) : card)
                .toBuilder()
                        .moves(number)
                        .move(new MoveCard(number, to, List.copyOf(from)))
                        .blind(!(cause instanceof CardSeen
                                || cause instanceof Dispatch
                                || cause instanceof MoveSkipped))
                        .build();
    }

    static boolean isOutstanding(CardSync card, int move) {
        return card.move().isPresent() && card.move().get().number() == move;
    }

    static CardSync at(CardSync card, Column column) {
        return card.toBuilder()
                .column(column)
                .unread(false)
                .gone(Optional.empty())
                .deletedAt(Optional.empty())
                .stuck(false)
                .build();
    }

    static CardSync settled(CardSync card, long mark) {
        return card.toBuilder()
                .move(Optional.empty())
                .blind(false)
                .settledMark(mark)
                .build();
    }

    /** Notes where the outstanding move took the card from. */
    private static CardSync lagging(CardSync card, MoveDone done) {
        MoveCard move = card.move().orElseThrow();
        List<Column> left =
                move.from().stream().filter(column -> column != move.to()).toList();
        List<Column> untilSeen = Stream.of(Column.values())
                .filter(column -> left.contains(column) || card.mayLag(column, done.at()))
                .toList();
        return left.isEmpty()
                ? card
                : card.toBuilder().lag(new Lag(done.at(), left, untilSeen)).build();
    }
}
