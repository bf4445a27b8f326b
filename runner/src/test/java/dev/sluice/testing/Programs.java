package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.runner.internal.process.ProcessEnvironment;

/** The outside programs that some tests need. Without one, such a test is skipped, except in CI, where it fails. */
public final class Programs {
    private Programs() {}

    public static void require(String... programs) {
        for (String program : programs) {
            require(ProcessEnvironment.findProgram(program).isPresent(), program + " isn't on the PATH");
        }
    }

    public static void require(boolean isThere, String otherwise) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(isThere).as(otherwise).isTrue();
        }
        assumeTrue(isThere, otherwise);
    }
}
