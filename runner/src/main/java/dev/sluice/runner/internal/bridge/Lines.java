package dev.sluice.runner.internal.bridge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Splits a stream into lines in bounded memory. */
final class Lines {
    static final int LONGEST = 16 << 20;

    private static final int START = 1000;

    private Lines() {}

    /** Reads to the end. Of a line that is too long, {@code tooLong} gets the start. */
    static void read(InputStream bytes, Consumer<String> whole, Consumer<String> tooLong) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] block = new byte[1 << 16];
        for (int length = bytes.read(block); length >= 0; length = bytes.read(block)) {
            int start = 0;
            for (int i = 0; i <= length; i++) {
                if (i == length || block[i] == '\n') {
                    line.write(block, start, line.size() > LONGEST ? 0 : i - start);
                    start = i + 1;
                    if (i < length) {
                        pass(line, whole, tooLong);
                    }
                }
            }
        }
        pass(line, whole, tooLong);
    }

    private static void pass(ByteArrayOutputStream line, Consumer<String> whole, Consumer<String> tooLong) {
        if (line.size() > LONGEST) {
            tooLong.accept(new String(line.toByteArray(), 0, START, StandardCharsets.UTF_8));
        } else if (line.size() > 0) {
            whole.accept(line.toString(StandardCharsets.UTF_8));
        }
        line.reset();
    }
}
