package dev.sluice.verify.internal;

import dev.sluice.workflow.CardSync;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Time stands still between the clock's actions, and every wait is a moment, a minute or an hour long. So a timer's
 * length is all that the key needs of it.
 */
final class Timers {
    /** Every retry's delay: short, so that a retry can overtake a late write. */
    static final Duration MOMENT = Duration.ofMillis(1);

    /** The lengths of wait, each with the longest time that counts as one, and how far the clock then jumps. */
    enum Wait {
        NONE("", Duration.ZERO),
        SHORT("a moment passes", MOMENT),
        MEDIUM("some minutes pass", Duration.ofMinutes(1)),
        LONG("hours pass", Duration.ofDays(1));

        final String label;
        final Duration length;

        Wait(String label, Duration length) {
            this.label = label;
            this.length = length;
        }
    }

    private Timers() {}

    static Wait until(Instant now, @Nullable Instant due) {
        if (due == null || !now.isBefore(due)) {
            return Wait.NONE;
        }
        long seconds = due.getEpochSecond() - now.getEpochSecond();
        return seconds <= 1 ? Wait.SHORT : seconds <= Wait.MEDIUM.length.toSeconds() ? Wait.MEDIUM : Wait.LONG;
    }

    /** When a read that shows a deleted card unchanged is believed again. */
    static Optional<Instant> echoEnds(CardSync card) {
        return card.deletedAt().map(at -> at.plus(Wait.MEDIUM.length));
    }

    /** When each of the machine's two doubts about an undated card is over. */
    static List<Instant> ends(CardSync.Lag lag) {
        return List.of(lag.movedAt().plus(Duration.ofMinutes(1)), lag.movedAt().plus(Duration.ofMinutes(10)));
    }
}
