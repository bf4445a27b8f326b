package dev.sluice.runner;

import java.time.Duration;

/** The checks that several settings share. */
final class Require {
    private Require() {}

    /** A shell exits 0 for an empty command, which would pass any check. */
    static void command(String name, String command) {
        if (command.isBlank()) {
            throw new UsageException(name + " is blank, so it would always pass");
        }
    }

    static void positive(String name, Duration duration) {
        if (duration.isNegative() || duration.isZero()) {
            throw new UsageException(name + " must be longer than 0");
        }
    }
}
