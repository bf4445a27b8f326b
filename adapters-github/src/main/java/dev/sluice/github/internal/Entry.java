package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Optional;

/**
 * An issue with its item on the project.
 *
 * @param problem why GitHub showed only part of it
 */
record Entry(JsonNode issue, JsonNode item, Optional<String> problem) {
    String id() {
        return issue.path("id").asText();
    }

    String itemId() {
        return item.path("id").asText();
    }

    boolean isArchived() {
        return item.path("isArchived").asBoolean();
    }

    /** When the card entered its column, if it has one. */
    Optional<Instant> enteredAt() {
        return Optional.ofNullable(item.at("/status/updatedAt").textValue()).map(Instant::parse);
    }
}
