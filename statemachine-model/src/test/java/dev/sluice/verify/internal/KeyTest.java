package dev.sluice.verify.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.check.Report;
import dev.sluice.workflow.TicketFacts;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each search tests its own key. This tests the keys with every trouble at once, which is too much to search. */
class KeyTest {
    private static final Set<Trouble> ALL = EnumSet.allOf(Trouble.class);
    private static final int SAMPLES = 15_000;

    @Test
    void thePipelinesKeyHidesNothingThatDecides() {
        check(Scenarios.pipeline(true, ALL, Scenario.UNLIMITED));
    }

    @Test
    void theLifecyclesKeyHidesNothingThatDecides() {
        check(Scenarios.lifecycle(true, ALL, Scenario.UNLIMITED));
    }

    private static <S extends Enum<S>, F extends TicketFacts<F>> void check(Scenario<S, F> scenario) {
        Report report = scenario.checker(scenario.machine()).keySamples(SAMPLES).checkKey();

        report.assertPassed();
        assertThat(SAMPLES - report.states()).as("samples that shared a key").isGreaterThan(1000);
    }
}
