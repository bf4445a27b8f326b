package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Machine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** This module depends on {@code statemachine-model} alone, so its class path is what any user of that gets. */
class LightDependenciesTest {
    @ParameterizedTest
    @ValueSource(strings = {"org/springframework", "reactor", "net/jqwik", "org/jooq", "com/fasterxml"})
    void theModelBringsNoFramework(String root) {
        ClassLoader loader = Machine.class.getClassLoader();

        assertThat(loader.getResource("org/jspecify"))
                .as("a package that it does bring")
                .isNotNull();
        assertThat(loader.getResource(root)).isNull();
    }
}
