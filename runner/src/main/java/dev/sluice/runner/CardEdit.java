package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** What to set on a card of the local board. Whatever is left empty keeps its value, or gets its default. */
@Value.Immutable
@ValueStyle
public abstract class CardEdit {
    CardEdit() {}

    public static Builder builder() {
        return new Builder();
    }

    public static CardEdit titled(String title) {
        return builder().title(title).build();
    }

    public abstract Optional<String> title();

    public abstract Optional<String> body();

    public abstract Optional<String> column();

    /** From 1 (urgent) to 4 (low), or 0 for none. */
    public abstract OptionalInt priority();

    /** The keys of all the cards that block this one. An empty list removes them all. */
    public abstract Optional<List<String>> blockedBy();

    /** The key of the card that this one is a sub-issue of, and that waits for it. An empty text removes the parent. */
    public abstract Optional<String> parent();

    /** Files to add to the card, each in place of any that it has of that name. */
    public abstract List<CardFile> attach();

    /** The names of files to remove first, from the card and from its comments. */
    public abstract List<String> detach();

    /** Builds an edit. */
    public static final class Builder extends ImmutableCardEdit.Builder {
        Builder() {}
    }
}
