package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import java.time.Instant;
import java.util.List;
import org.immutables.value.Value;

/** One entry of a ticket's journal: a row that its machine took. */
@Value.Immutable
@ValueStyle
public abstract class Transition {
    Transition() {}

    public static Builder builder() {
        return new Builder();
    }

    public abstract Instant at();

    public abstract String project();

    public abstract String key();

    /** The event's kind in lower snake case, such as {@code card_seen}. */
    public abstract String event();

    /** What the event said, in a line of plain words. It may quote an agent. */
    public abstract String detail();

    /** What happened, in a sentence or two that need no knowledge of the machine. */
    @Value.Default
    public String story() {
        return detail();
    }

    /** The row's name. */
    public abstract String row();

    /** The state before, in lower snake case. */
    public abstract String fromState();

    public abstract String toState();

    /** What the row set in motion, each in a few words. */
    public abstract List<String> effects();

    /** Whether the row was bookkeeping, such as noting that a write was done, which is rarely worth showing. */
    @Value.Default
    public boolean routine() {
        return false;
    }

    /** Builds a transition. */
    public static final class Builder extends ImmutableTransition.Builder {
        Builder() {}
    }
}
