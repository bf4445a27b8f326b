package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** What one read of a board found. */
@Value.Immutable
@ValueStyle
public abstract class Listing {
    Listing() {}

    public static Builder builder() {
        return new Builder();
    }

    public static Listing of(Iterable<Card> cards) {
        return builder().cards(cards).build();
    }

    public abstract List<Card> cards();

    /** The ids of cards that exist but couldn't be read, each with the reason. Nothing is decided about them. */
    public abstract Map<String, String> unreadable();

    /** What to pass to the next poll. Sluice stores it. */
    public abstract Optional<String> cursor();

    /** The card's background, from {@link Board#readWhole}. */
    public abstract Optional<Background> background();

    /** Builds a listing. */
    public static final class Builder extends ImmutableListing.Builder {
        Builder() {}
    }
}
