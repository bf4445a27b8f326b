package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.StrangersEdit;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** Finds in an issue's history the edits of its title or description that no full member made. */
record Edits(LinearApi api) {
    private static final int PAGE = 100;

    /** The latest such edit. Every page is read, so that no run of later changes can hide one. */
    Optional<StrangersEdit> byStranger(JsonNode issue) {
        var variables = Map.of("id", issue.path("id").asText(), "first", PAGE);
        return api.follow(api.page(issue.path("history")), Query.HISTORY, variables, "/issues/nodes/0/history").stream()
                .filter(entry -> entry.hasNonNull("toTitle")
                        || entry.path("updatedDescription").asBoolean())
                .flatMap(entry -> Authors.strangerIn(entry).map(name -> new StrangersEdit(time(entry), name)).stream())
                .max(Comparator.comparing(StrangersEdit::at));
    }

    /** Linear adds someone's further changes to their last entry, so its creation may be older than the edit. */
    private static Instant time(JsonNode entry) {
        return Instant.parse(Cards.text(entry, "/updatedAt"));
    }
}
