package dev.sluice.workflow.kit;

import dev.sluice.port.internal.ValueStyle;
import dev.sluice.workflow.TicketFacts;
import org.immutables.value.Value;

/** The facts of a workflow that remembers nothing of its own. */
@Value.Immutable
@ValueStyle
public abstract class PlainFacts implements TicketFacts<PlainFacts> {
    PlainFacts() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Builds the facts, which is how stored ones are read. */
    public static final class Builder extends ImmutablePlainFacts.Builder {
        Builder() {}
    }
}
