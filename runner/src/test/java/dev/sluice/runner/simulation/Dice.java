package dev.sluice.runner.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** The run's only source of chance. {@link Random}'s sequence is the same on every JDK. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        // Neighbouring seeds would otherwise begin alike.
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** Both ends included. */
    int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    Duration seconds(int low, int high) {
        return Duration.ofMillis(between(low * 1000, high * 1000));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    UUID token() {
        return new UUID(random.nextLong(), random.nextLong());
    }
}
