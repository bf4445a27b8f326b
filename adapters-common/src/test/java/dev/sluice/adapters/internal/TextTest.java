package dev.sluice.adapters.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @Test
    void textThatFitsIsUntouched() {
        assertThat(Text.cut("x".repeat(100), 100)).isEqualTo("x".repeat(100));
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 101})
    void longTextIsCutBetweenCharactersAndSaysSo(int limit) {
        String cut = Text.cut("\ud83d\ude00".repeat(100), limit);

        assertThat(cut).endsWith("\ud83d\ude00" + Text.NOTICE).hasSizeBetween(limit - 1, limit);
    }
}
