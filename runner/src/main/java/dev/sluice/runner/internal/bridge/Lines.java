package dev.sluice.runner.internal.bridge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * Splits a stream into lines in bounded memory. Empty ones are skipped.
 *
 * @param longest in bytes
 * @param tooLong gets the start of each line that is longer
 */
public record Lines(int longest, Consumer<String> whole, Consumer<String> tooLong) {
    private static final int START = 1000;

    /** Reads to the end. */
    public void read(InputStream bytes) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] block = new byte[1 << 16];
        for (int length = bytes.read(block); length >= 0; length = bytes.read(block)) {
            int start = 0;
            for (int i = 0; i < length; i++) {
                if (block[i] == '\n') {
                    append(line, block, start, i);
                    end(line);
                    start = i + 1;
                }
            }
            append(line, block, start, length);
        }
        end(line);
    }

    private void append(ByteArrayOutputStream line, byte[] block, int from, int to) {
        if (line.size() <= longest) {
            line.write(block, from, to - from);
        }
    }

    private void end(ByteArrayOutputStream line) {
        if (line.size() > longest) {
            tooLong.accept(new String(line.toByteArray(), 0, Math.min(START, longest), StandardCharsets.UTF_8));
        } else if (line.size() > 0) {
            whole.accept(line.toString(StandardCharsets.UTF_8));
        }
        line.reset();
    }
}
