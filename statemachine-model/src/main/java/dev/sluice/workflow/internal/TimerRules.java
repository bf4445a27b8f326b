package dev.sluice.workflow.internal;

import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Waits that come to an end even if the clock is put back. */
public final class TimerRules {
    /** No wait that isn't the policy's is longer. */
    public static final Duration LONGEST_REST = Duration.ofHours(1);

    /** How long the reads before a merge may take, so that one unreadable ticket doesn't keep the others from merging. */
    public static final Duration MERGE_TURN = Duration.ofMinutes(5);

    private TimerRules() {}

    /**
     * Tests whether a wait is over at some time. One that ends far later than any wait could was set by a clock that has
     * since been put back, and is over too.
     */
    public static BiPredicate<Optional<Instant>, Instant> isOver(Policy policy) {
        Duration horizon = Stream.of(
                        policy.rateLimitDelays(),
                        policy.schemaInvalidDelays(),
                        policy.timeoutDelays(),
                        policy.networkDelays(),
                        List.of(policy.deferDelay(), LONGEST_REST))
                .flatMap(List::stream)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .multipliedBy(2);
        return (end, now) -> end.isEmpty()
                || !now.isBefore(end.get())
                || Duration.between(now, end.get()).compareTo(horizon) > 0;
    }

    public static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
