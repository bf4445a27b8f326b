package dev.sluice.runner.internal.engine.act;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.workflow.Effect;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandlersTest {
    /** The decider applies the scheduler's effects itself, so those never reach the outbox. */
    @Test
    void everyEffectOfTheOutboxHasAHandler() {
        assertThat(Stream.of(Effect.class.getPermittedSubclasses())
                        .filter(destination -> destination != Effect.ForScheduler.class)
                        .<Class<?>>flatMap(destination -> Stream.of(destination.getPermittedSubclasses())))
                .containsExactlyInAnyOrderElementsOf(Handlers.BY_TYPE.keySet());
    }
}
