package dev.sluice.workflow.kit;

import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.MoveTimedOut;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The moves that timed out. Each may still land, for ten minutes or until it has been seen once. */
final class LateWrites {
    private static final Duration WINDOW = Duration.ofMinutes(10);

    private LateWrites() {}

    static CardSync add(CardSync card, MoveTimedOut timedOut) {
        CardSync.Builder next = card.toBuilder();
        Map<Column, Instant> until = windows(card);
        if (until.put(timedOut.column(), timedOut.at().plus(WINDOW)) != null) {
            next.addRepeatedWrites(timedOut.column());
        }
        return next.lateWrites(until).build();
    }

    /** A replaced move may have been retried with success, so finding the card there mustn't pass for the late write. */
    static CardSync mayHaveRewritten(CardSync card, Column column) {
        return card.lateWrites().containsKey(column)
                ? card.toBuilder().addRepeatedWrites(column).build()
                : card;
    }

    /** One write of this column has been seen, so it can't land again. */
    static CardSync landed(CardSync card, Column column) {
        List<Column> repeats = new ArrayList<>(card.repeatedWrites());
        Map<Column, Instant> until = windows(card);
        if (!repeats.remove(column)) {
            until.remove(column);
        }
        return card.toBuilder().lateWrites(until).repeatedWrites(repeats).build();
    }

    /** A poll may come after the window has closed, so what counts is when the card changed. */
    static boolean explains(CardSync card, CardSeen seen) {
        Instant until = card.lateWrites().get(seen.column());
        return until != null
                && seen.column() != card.column()
                && card.column() != Column.UNMAPPED
                && !clockWentBack(until, seen)
                && (seen.at().isBefore(until) || seen.changedAt().isBefore(until));
    }

    /** A write may land in its window and go unseen for longer, so it is forgotten only on a look after the window. */
    static CardSync expire(CardSync card, Event look) {
        if (card.lateWrites().isEmpty()) {
            return card;
        }
        Map<Column, Instant> open = windows(card);
        open.values().removeIf(until -> !look.at().isBefore(until) || clockWentBack(until, look));
        return card.toBuilder()
                .lateWrites(open)
                .repeatedWrites(
                        card.repeatedWrites().stream().filter(open::containsKey).toList())
                .build();
    }

    private static boolean clockWentBack(Instant until, Event look) {
        return until.isAfter(look.at().plus(WINDOW.multipliedBy(2)));
    }

    private static Map<Column, Instant> windows(CardSync card) {
        Map<Column, Instant> until = new EnumMap<>(Column.class);
        until.putAll(card.lateWrites());
        return until;
    }
}
