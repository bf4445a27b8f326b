package dev.sluice.runner;

import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** Where a tracked ticket stands. */
@Value.Immutable
@ValueStyle
public abstract class TicketStatus {
    TicketStatus() {}

    public static Builder builder() {
        return new Builder();
    }

    public abstract String project();

    public abstract String key();

    public abstract String title();

    /** In lower snake case, such as {@code pr_open}. */
    public abstract String state();

    /** What its state means, in words that every workflow shares. */
    @Value.Default
    public Phase phase() {
        return Phase.QUEUED;
    }

    /** Why it counts as finished though its work never was, such as "the card was canceled". */
    public abstract Optional<String> dropped();

    /** Whether its workflow leaves the next move to a person. */
    @Value.Default
    public boolean waitsForPerson() {
        return false;
    }

    /** Whether nothing but a person's act will move it on, for whatever reason. A ticket that a person has parked needs nobody. */
    @Value.Default
    public boolean needsPerson() {
        return false;
    }

    /** The card's priority, from 1, the most urgent. */
    public abstract OptionalInt priority();

    /** The card's text as its agent gets it. Sluice keeps that only from the ticket's first job until its merge. */
    @Value.Default
    public String description() {
        return "";
    }

    /** In full and as written, the question that waits for an answer or the failure that stopped the ticket. */
    public abstract Optional<String> message();

    /** When the ticket entered its state. */
    public abstract Instant since();

    /** The board's name for the column that the card was last seen in. */
    public abstract String column();

    /** What must happen for the ticket to move on, in plain words. Empty once it is finished. */
    public abstract Optional<String> waitingFor();

    /** The same without the line that it takes from {@link #message}, for where that is shown in full. */
    public abstract Optional<String> awaited();

    public abstract String branch();

    public abstract Optional<PullRequest> pullRequest();

    /** What the latest review found. */
    public abstract List<Finding> findings();

    /** What all its jobs have used. */
    @Value.Default
    public Spend spend() {
        return Spend.NONE;
    }

    /** The card's page on its board. */
    public abstract Optional<String> url();

    /** Builds a status. */
    public static final class Builder extends ImmutableTicketStatus.Builder {
        Builder() {}
    }
}
