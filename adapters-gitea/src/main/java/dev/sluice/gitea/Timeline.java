package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What has happened to an issue, oldest first. Edits of its body aren't among that. */
record Timeline(List<JsonNode> events) {
    static final Timeline UNREAD = new Timeline(List.of());

    /** Asks for it in one piece. Gitea drops what the token may not see after it has cut the pages, which hides where they end. */
    static Timeline of(GiteaApi api, long number) {
        return new Timeline(api.whole("issues/" + number + "/timeline").stream()
                .sorted(Comparator.comparingLong(event -> event.path("id").asLong()))
                .toList());
    }

    Optional<String> latestComment() {
        return latest("comment", event -> true).map(event -> event.path("id").asText());
    }

    /** The event that last put this label on. */
    Optional<JsonNode> added(JsonNode label) {
        return latest("label", event -> addsLabel(event) && Labels.id(event.path("label")) == Labels.id(label));
    }

    /** A number that is higher for a label that was put on later, on any issue. */
    long order(JsonNode label) {
        return added(label).map(event -> event.path("id").asLong()).orElse(0L);
    }

    /** Who last reopened it, if that was after this label was put on. */
    Optional<JsonNode> reopenerSince(JsonNode label) {
        long labelled = order(label);
        return latest("reopen", event -> event.path("id").asLong() > labelled).map(event -> event.path("user"));
    }

    Optional<JsonNode> lastClosing() {
        return latest("close", event -> true);
    }

    /** How many status labels were put on from this second on, and before that event. */
    long movesBetween(Instant start, JsonNode end) {
        return all("label")
                .filter(event ->
                        addsLabel(event) && Labels.column(event.path("label")).isPresent())
                .filter(event -> !time(event).isBefore(start))
                .filter(event -> event.path("id").asLong() < end.path("id").asLong())
                .count();
    }

    Stream<JsonNode> all(String type) {
        return events.stream().filter(event -> event.path("type").asText().equals(type));
    }

    static Instant time(JsonNode event) {
        return GiteaApi.instant(event.path("created_at"));
    }

    private static boolean addsLabel(JsonNode event) {
        return event.path("body").asText().equals("1");
    }

    private Optional<JsonNode> latest(String type, Predicate<JsonNode> wanted) {
        return all(type).filter(wanted).reduce((earlier, later) -> later);
    }
}
