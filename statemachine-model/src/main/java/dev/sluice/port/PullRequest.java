package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.Optional;
import org.immutables.value.Value;

/** A pull request as its forge shows it. */
@Value.Immutable
@ValueStyle
public abstract class PullRequest {
    PullRequest() {}

    /** Closed means closed without being merged. */
    public enum State {
        OPEN,
        CLOSED,
        MERGED
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Later pull requests have higher numbers. */
    public abstract long number();

    public abstract State state();

    public abstract String branch();

    /** The commit at the tip of the branch; once merged, the one that was merged. */
    public abstract String head();

    public abstract Instant createdAt();

    @Value.Default
    public boolean draft() {
        return false;
    }

    public abstract Optional<String> url();

    /** The commit that the merge put on the base. Empty until then. */
    public abstract Optional<String> mergeCommit();

    public final Builder toBuilder() {
        return builder().from(this);
    }

    /** Builds a pull request. */
    public static final class Builder extends ImmutablePullRequest.Builder {
        Builder() {}
    }
}
