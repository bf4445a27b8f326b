package dev.sluice.runner.internal.store;

import java.time.Duration;
import java.time.Instant;

/** Something that work depends on and that is failing or used up. Its subject isn't tried before {@code until}. */
public record Outage(
        String subject, String project, Kind kind, String reason, Instant since, Instant until, boolean alerted) {
    private static final Duration LONGEST_PROBE = Duration.ofMinutes(10);

    /** Stored by name. */
    public enum Kind {
        DOWN,
        RATE_LIMITED,
        UNAUTHORIZED,
        AGENT_QUOTA,
        AGENT_UNUSABLE,
        DAY_BUDGET,
        BAD_TICKET,
        /** A changed configuration that isn't in force. Only a person can mend it, and its reason is whole sentences. */
        BAD_CONFIGURATION,
        /** Jobs are to run on workers, and none would take them. */
        NO_WORKER
    }

    /** A wait that was set by a clock which has since been put back counts for nothing. */
    public boolean blocks(Instant now) {
        boolean endIsKnown = kind == Kind.RATE_LIMITED || kind == Kind.AGENT_QUOTA || kind == Kind.DAY_BUDGET;
        return now.isBefore(until)
                && !now.isBefore(since.minusSeconds(60))
                && (endIsKnown || until.isBefore(now.plus(LONGEST_PROBE)));
    }

    public Outage with(Instant until, boolean alerted) {
        return new Outage(subject, project, kind, reason, since, until, alerted);
    }
}
