package dev.sluice.port;

import dev.sluice.port.internal.ValueStyle;
import java.util.OptionalLong;
import org.immutables.value.Value;

/** A pull request that is wanted. */
@Value.Immutable
@ValueStyle
public abstract class Proposal {
    Proposal() {}

    public static Builder builder() {
        return new Builder();
    }

    public abstract String branch();

    /** The branch to merge into. */
    public abstract String base();

    public abstract String title();

    /** Markdown. */
    public abstract String body();

    @Value.Default
    public boolean draft() {
        return false;
    }

    /** The open pull request that this is meant for. If that has been merged or closed since, no other is opened. */
    public abstract OptionalLong updates();

    /** Builds a proposal. */
    public static final class Builder extends ImmutableProposal.Builder {
        Builder() {}
    }
}
