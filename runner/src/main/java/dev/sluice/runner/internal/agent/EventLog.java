package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.internal.disk.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a file of JSON lines of any size in bounded memory. Lines that are too long or aren't objects are skipped. */
final class EventLog {
    /** Room for an answer at its limit, which a final event holds twice and escaped. */
    private static final int LONGEST_LINE = 4 * Answers.LIMIT_BYTES;

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Consumer<JsonNode> listener;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean skippedLongLine;

    private EventLog(Consumer<JsonNode> listener) {
        this.listener = listener;
    }

    /** Returns whether a line was skipped for its length with no event after it. */
    static boolean read(Path file, Consumer<JsonNode> listener) {
        EventLog log = new EventLog(listener);
        if (Files.isRegularFile(file)) {
            try (InputStream bytes = Files.newInputStream(file)) {
                log.split(bytes);
            } catch (IOException e) {
                throw Disk.failure(e);
            }
        }
        return log.skippedLongLine;
    }

    private void split(InputStream bytes) throws IOException {
        byte[] block = new byte[1 << 16];
        for (int length = bytes.read(block); length >= 0; length = bytes.read(block)) {
            int start = 0;
            for (int i = 0; i < length; i++) {
                if (block[i] == '\n') {
                    append(block, start, i);
                    endLine();
                    start = i + 1;
                }
            }
            append(block, start, length);
        }
        endLine();
    }

    private void append(byte[] block, int from, int to) {
        if (line.size() <= LONGEST_LINE) {
            line.write(block, from, to - from);
        }
    }

    private void endLine() {
        if (line.size() > LONGEST_LINE) {
            skippedLongLine = true;
        } else {
            parse(line.toString(StandardCharsets.UTF_8).strip()).ifPresent(event -> {
                skippedLongLine = false;
                listener.accept(event);
            });
        }
        line.reset();
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return text.startsWith("{") ? Optional.of(JSON.readTree(text)) : Optional.empty();
        } catch (JsonProcessingException notAnEvent) {
            return Optional.empty();
        }
    }
}
