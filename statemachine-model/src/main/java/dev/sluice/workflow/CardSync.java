package dev.sluice.workflow;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** What a machine knows of its card, and of its own writes to it. */
@Value.Immutable
@ValueStyle
public abstract class CardSync {
    CardSync() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Where the last fresh read found the card, or the last move put it. Unmapped until the first read. */
    @Value.Default
    public Column column() {
        return Column.UNMAPPED;
    }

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

    /** Whether the board rejected the last move, so that {@link #column()} is nobody's wish. */
    @Value.Default
    public boolean stuck() {
        return false;
    }

    /** Whether a read begun at this mark shows the card as Sluice's own moves left it. */
    public final boolean isFresh(long mark) {
        return move().isEmpty() && mark >= settledMark();
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds the value. */
    public static final class Builder extends ImmutableCardSync.Builder {
        Builder() {}
    }
}
