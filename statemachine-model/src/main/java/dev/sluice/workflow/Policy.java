package dev.sluice.workflow;

import dev.sluice.port.internal.ValueStyle;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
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

    @Value.Default
    public Budget budget() {
        return Budget.builder().build();
    }

    /** Whether the board is Sluice's own, which has no automations and no late writes. The runner sets this. */
    @Value.Default
    public boolean localBoard() {
        return false;
    }

    /** The names of the project's further reviews, in the order that they run. The runner sets this. */
    public abstract List<String> lenses();

    /** Pipeline: whether a person's move to Backlog or Done stops the work, rather than being recorded and overwritten. */
    @Value.Default
    public boolean obeyHumanMoves() {
        return false;
    }

    /** Lifecycle: how many defers, or dispatch attempts, escalate. */
    @Value.Default
    public int maxDefers() {
        return 3;
    }

    /** Lifecycle: how long a deferred item rests. The runner replaces this with its poll interval. */
    @Value.Default
    public Duration deferDelay() {
        return Duration.ofSeconds(30);
    }

    /** Lifecycle: whether a merge is watched before it is Done. The runner sets this from the project's {@code verify}. */
    @Value.Default
    public boolean watchDeploys() {
        return false;
    }

    /** Lifecycle: what the labels {@code PREFIX:merge-ready} and {@code PREFIX:deploy-checked} start with. */
    @Value.Default
    public String labelPrefix() {
        return "echo";
    }

    /** How long one commit's checks may stay pending. The pipeline waits only for the base's. */
    @Value.Default
    public Duration checksTimeout() {
        return Duration.ofHours(1);
    }

    /** Lifecycle: the checks that must be present. Unset, there must be at least one; an empty list allows none at all. */
    public abstract Optional<List<String>> requiredChecks();

    /** Lifecycle: whether merges wait while a deploy is watched, or its failure is unanswered. */
    @Value.Default
    public boolean waitForDeploy() {
        return true;
    }

    /** Whether a pull request that has checks is merged only once they have passed on the base as it is then. */
    @Value.Default
    public boolean upToDate() {
        return true;
    }

    /** Lifecycle: the most lines that a change may add and remove and still be merged. */
    public abstract OptionalInt maxChangedLines();

    public final Builder toBuilder() {
        return builder().from(this);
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
