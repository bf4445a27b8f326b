package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.immutables.value.Value;

/** A ticket as its board shows it. Only the id, key, title and column are required. */
@Value.Immutable
@ValueStyle
public abstract class Card {
    Card() {}

    public static Builder builder() {
        return new Builder();
    }

    /** The board's identifier, which never changes. */
    public abstract String id();

    /** What people call the card, such as {@code ENG-12}. */
    public abstract String key();

    public abstract String title();

    @Value.Default
    public String body() {
        return "";
    }

    /** The column's name, as the board spells it. */
    public abstract String column();

    @Value.Default
    public Progress progress() {
        return Progress.OPEN;
    }

    /** From 1 (urgent) to 4 (low), or 0 for none, which sorts last. */
    @Value.Default
    public int priority() {
        return 0;
    }

    /** The card's place in the board's own order; lower comes first. */
    @Value.Default
    public double position() {
        return 0;
    }

    @Value.Default
    public Instant createdAt() {
        return Instant.EPOCH;
    }

    /**
     * When the card last changed, moves included. With it, Sluice can tell a read from a lagging replica, which it
     * ignores.
     */
    public abstract Optional<Instant> updatedAt();

    /** When the card entered its column. With it, a later edit can't make Sluice's own late move pass for a person's. */
    public abstract Optional<Instant> movedAt();

    public abstract List<Blocker> blockers();

    /** The card waits for these as for blockers, except that a canceled one holds up nothing. */
    public abstract List<Blocker> subIssues();

    /**
     * The ids of the cards that this one blocks, in scope or not. They show a cycle through a card that is no ticket, so only a
     * card that itself waits for an open one needs them.
     */
    public abstract List<String> blocking();

    /** The id of the newest comment in {@link Board#discussion}, whoever wrote it. Without it, none is obeyed. */
    public abstract Optional<String> latestComment();

    /** False once the card has lost the scope label or left the team. */
    @Value.Default
    public boolean inScope() {
        return true;
    }

    @Value.Default
    public boolean archived() {
        return false;
    }

    /** Whether someone without write access edited the title or body after the card entered its column. */
    @Value.Default
    public boolean editedByStranger() {
        return false;
    }

    /** The latest edit of the title or body by someone without write access, whenever that was. */
    public abstract Optional<StrangersEdit> strangersEdit();

    public abstract Optional<String> url();

    /** The branch for this card's work. By default it is {@code agent/} and the key in lower case. */
    @Value.Default
    public String branch() {
        return "agent/" + key().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "-");
    }

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds a card. */
    public static final class Builder extends ImmutableCard.Builder {
        Builder() {}
    }
}
