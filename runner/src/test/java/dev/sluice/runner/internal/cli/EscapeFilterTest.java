package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class EscapeFilterTest {
    @Test
    void spellsOutEveryControlButTabsAndLineEnds() throws IOException {
        assertThat(filtered("a\033]0;x\007\b\177\u009b\rb"))
                .isEqualTo("a\\u001b]0;x\\u0007\\u0008\\u007f\\u009b\\u000db");
    }

    @Test
    void leavesTextAlone() throws IOException {
        String text = "£5\t«é» 日本 😀\r\nÂ\n";

        assertThat(filtered(text)).isEqualTo(text);
    }

    /** Flushes after every byte, as a file that is being followed may. */
    private static String filtered(String text) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream filter = new EscapeFilter(out)) {
            for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
                filter.write(next);
                filter.flush();
            }
        }
        return out.toString(StandardCharsets.UTF_8);
    }
}
