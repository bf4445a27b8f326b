package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import dev.sluice.workflow.Command;
import java.util.List;
import java.util.Set;
import org.immutables.value.Value;

/** Why a ticket is where it is, and what would move it, as its machine tells it. */
@Value.Immutable
@ValueStyle
public abstract class Explanation {
    Explanation() {}

    public static Builder builder() {
        return new Builder();
    }

    public abstract TicketStatus status();

    /** For each row that would take the ticket onward, the guard that stops it. */
    public abstract List<String> guards();

    /** What a person can do, each with the row that it would fire. */
    public abstract List<String> options();

    /** What a person can do, the likeliest first. */
    public abstract List<Advice> advice();

    /** The orders that the ticket would take now. */
    public abstract Set<Command> commands();

    /** Builds an explanation. */
    public static final class Builder extends ImmutableExplanation.Builder {
        Builder() {}
    }
}
