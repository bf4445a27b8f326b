package dev.sluice.runner.internal.engine.act;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.workflow.Effect;
import org.junit.jupiter.api.Test;

class HandlersTest {
    /** The decider applies a hold itself, so that effect never reaches the outbox. */
    @Test
    void everyEffectButAHoldHasAHandler() {
        assertThat(Effect.class.getPermittedSubclasses())
                .filteredOn(type -> !Handlers.BY_TYPE.containsKey(type))
                .as("the effects that have no entry in Handlers")
                .containsExactly(Effect.HoldAgent.class);
    }
}
