package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** What one sweep came to for one project. */
@Value.Immutable
@ValueStyle
public abstract class TickResult {
    TickResult() {}

    /** The first of these that applies. More may be added. */
    public enum Status {
        /** Another engine holds the state folder, so nothing was done. */
        LOCK_HELD,
        /** A service couldn't be read or written; see {@link #detail()}. */
        ERROR,
        /** A ticket was dispatched. */
        SPAWNED_WORKER,
        /** A ticket was handed to a person. */
        NEEDS_HUMAN,
        /** A ticket was put back in the queue for later. */
        DEFERRED,
        /** A ticket could start, but no slot is free. */
        AT_CAPACITY,
        /** Nothing new started, and earlier work goes on. */
        IN_PROGRESS,
        NO_ELIGIBLE_ITEMS
    }

    public static Builder builder() {
        return new Builder();
    }

    public abstract String project();

    public abstract Status status();

    public abstract Optional<String> detail();

    /** Builds a result. */
    public static final class Builder extends ImmutableTickResult.Builder {
        Builder() {}
    }
}
