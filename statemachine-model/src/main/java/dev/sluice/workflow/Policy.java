package dev.sluice.workflow;

import dev.sluice.port.internal.ValueStyle;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** The caps and delays that a machine's guards apply. */
@Value.Immutable
@ValueStyle
public abstract class Policy {
    private static final List<Duration> GROWING =
            List.of(Duration.ofMinutes(1), Duration.ofMinutes(5), Duration.ofMinutes(15));

    Policy() {}

    public static Builder builder() {
        return new Builder();
    }

    public static Policy defaults() {
        return builder().build();
    }

    /** How many failed review rounds end a run. */
    @Value.Default
    public int maxRounds() {
        return 3;
    }

    /** How many transient failures, of all kinds together, are retried. */
    @Value.Default
    public int maxRetries() {
        return 3;
    }

    /** The waits after a rate limit with no known end. In each list the last wait repeats. */
    @Value.Default
    public List<Duration> rateLimitDelays() {
        return List.of(Duration.ofMinutes(5));
    }

    @Value.Default
    public List<Duration> schemaInvalidDelays() {
        return List.of(Duration.ofSeconds(30));
    }

    /** The waits after a job passed its deadline or vanished. */
    @Value.Default
    public List<Duration> timeoutDelays() {
        return GROWING;
    }

    @Value.Default
    public List<Duration> networkDelays() {
        return GROWING;
    }

    @Value.Check
    void check() {
        if (maxRounds() < 1 || maxRetries() < 0) {
            throw new IllegalStateException("maxRounds must be at least 1, and maxRetries at least 0");
        }
        if (Stream.of(rateLimitDelays(), schemaInvalidDelays(), timeoutDelays(), networkDelays())
                .anyMatch(delays -> delays.isEmpty() || delays.stream().anyMatch(Duration::isNegative))) {
            throw new IllegalStateException("each kind of retry needs at least one delay, and none may be negative");
        }
    }

    /** Builds a policy. */
    public static final class Builder extends ImmutablePolicy.Builder {
        Builder() {}
    }
}
