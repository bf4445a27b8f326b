package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.immutables.value.Value;

/** A comment on a card or a pull request. Only the id, the text and the time are required. */
@Value.Immutable
@ValueStyle
public abstract class Comment {
    Comment() {}

    /** Who wrote a comment. Sluice may post under a person's account, so its own comments are told by their marker. */
    public enum Source {
        SLUICE,
        /** Someone with write access, or a full member of the workspace. */
        TEAMMATE,
        /** Anyone else, bots and guests included. */
        STRANGER
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The service's identifier, which an edit doesn't change. */
    public abstract String id();

    /** Markdown. */
    public abstract String text();

    public abstract Instant createdAt();

    @Value.Default
    public Source source() {
        return Source.STRANGER;
    }

    /** What people call the author. */
    @Value.Default
    public String author() {
        return "someone";
    }

    /** The names by which a project's operators are listed, such as a login. None may be one that others can take. */
    public abstract Set<String> accounts();

    /** Whether the text has been changed, perhaps by someone other than its author. */
    @Value.Default
    public boolean edited() {
        return false;
    }

    /** For a reply, the id of its thread's first comment. */
    public abstract Optional<String> thread();

    /** For Sluice's own comment, the id that it was posted with. */
    public abstract Optional<UUID> postedAs();

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds a comment. */
    public static final class Builder extends ImmutableComment.Builder {
        Builder() {}
    }
}
