package dev.sluice.workflow;

import dev.sluice.port.internal.ValueStyle;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** What a machine knows of its card, and of its own writes to it. */
@Value.Immutable
@ValueStyle
public abstract class CardSync {
    private static final Duration USUAL_LAG = Duration.ofMinutes(1);
    private static final Duration LONGEST_LAG = Duration.ofMinutes(10);

    CardSync() {}

    /**
     * On a board whose cards have no {@code updatedAt}, the columns in which a lagging read may still show the card.
     *
     * @param left where the last move took the card from. A read may show these for a minute
     * @param untilSeen where the last few moves took it from. A read may show these until one shows the last move
     */
    public record Lag(Instant movedAt, List<Column> left, List<Column> untilSeen) {}

    public static Builder builder() {
        return new Builder();
    }

    /** Where the last fresh read found the card, or the last move put it. Unmapped until the first read. */
    @Value.Default
    public Column column() {
        return Column.UNMAPPED;
    }

    /** Whether no read has shown the card yet, so that {@link #column()} is nobody's wish. */
    @Value.Default
    public boolean unread() {
        return false;
    }

    /** When the card was found deleted, if that is why it is {@link #gone()}. */
    public abstract Optional<Instant> deletedAt();

    /** Why the card is no longer Sluice's to work on. */
    public abstract Optional<String> gone();

    /** The move that was decided and hasn't ended. */
    public abstract Optional<Effect.MoveCard> move();

    /** Whether that move was decided without a read of the card just before, as when a job ends. */
    @Value.Default
    public boolean blind() {
        return false;
    }

    /** How many moves were ever decided. */
    @Value.Default
    public int moves() {
        return 0;
    }

    /** The mark at which the last move ended. A read begun earlier is stale. */
    @Value.Default
    public long settledMark() {
        return 0;
    }

    /** For each column whose write timed out, until when it may still land. It stays until the card is seen after that. */
    public abstract Map<Column, Instant> lateWrites();

    /** The columns of {@link #lateWrites()} whose write timed out again, once for each further write. */
    public abstract List<Column> repeatedWrites();

    public abstract Optional<Lag> lag();

    /** Whether the board rejected the last move, so that {@link #column()} is nobody's wish. */
    @Value.Default
    public boolean stuck() {
        return false;
    }

    /** Whether a read begun at this mark shows the card as Sluice's own moves left it. */
    public final boolean isFresh(long mark) {
        return move().isEmpty() && mark >= settledMark();
    }

    /** Whether a read that shows the card in this column may be from before Sluice's last move, with no date to tell by. */
    public final boolean mayLag(Column shown, Instant now) {
        return shown != column()
                && lag().filter(lag -> {
                            Duration age = Duration.between(lag.movedAt(), now).abs();
                            return (lag.left().contains(shown) && age.compareTo(USUAL_LAG) < 0)
                                    || (lag.untilSeen().contains(shown) && age.compareTo(LONGEST_LAG) < 0);
                        })
                        .isPresent();
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds the value. */
    public static final class Builder extends ImmutableCardSync.Builder {
        Builder() {}
    }
}
