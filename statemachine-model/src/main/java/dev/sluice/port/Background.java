package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** What a board knows of a ticket besides its title and body. Agents are given it. */
@Value.Immutable
@ValueStyle
public abstract class Background {
    /** A board need list no more of the newest comments than this. */
    public static final int MOST_COMMENTS = 100;

    /** A board need list no more sub-issues than this, and no more blockers. */
    public static final int MOST_RELATED = 50;

    Background() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Oldest first. Only teammates' reach an agent. */
    public abstract List<Comment> comments();

    public abstract Optional<RelatedIssue> parent();

    public abstract List<RelatedIssue> subIssues();

    /** Only their titles reach an agent. */
    public abstract List<RelatedIssue> blockers();

    /**
     * The files that the board itself keeps for the card's body, its teammates' comments and its parent's body, in that
     * order. Each can be passed to {@link Board#download}.
     */
    public abstract List<Attachment> attachments();

    /** What the board has and didn't list, each in words that complete "Left out:", such as "older comments". */
    public abstract List<String> omissions();

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds a background. */
    public static final class Builder extends ImmutableBackground.Builder {
        Builder() {}
    }
}
