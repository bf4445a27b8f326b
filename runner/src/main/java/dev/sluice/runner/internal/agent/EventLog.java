package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.internal.bridge.Lines;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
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
    private boolean skippedLongLine;

    private EventLog(Consumer<JsonNode> listener) {
        this.listener = listener;
    }

    /** Returns whether a line was skipped for its length with no event after it. */
    static boolean read(Path file, Consumer<JsonNode> listener) {
        EventLog log = new EventLog(listener);
        if (Files.isRegularFile(file)) {
            try (InputStream bytes = Files.newInputStream(file)) {
                new Lines(LONGEST_LINE, log::add, start -> log.skippedLongLine = true).read(bytes);
            } catch (IOException e) {
                throw Disk.failure(e);
            }
        }
        return log.skippedLongLine;
    }

    private void add(String line) {
        parse(line.strip()).ifPresent(event -> {
            skippedLongLine = false;
            listener.accept(event);
        });
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return text.startsWith("{") ? Optional.of(JSON.readTree(text)) : Optional.empty();
        } catch (JsonProcessingException notAnEvent) {
            return Optional.empty();
        }
    }
}
