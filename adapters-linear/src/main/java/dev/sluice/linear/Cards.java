package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Turns Linear's issues into cards. */
final class Cards {
    private Cards() {}

    /** Throws {@link IllegalArgumentException} if the issue lacks something that every card has. */
    static Card of(JsonNode issue, List<JsonNode> inverseRelations, List<JsonNode> children, Scope scope) {
        return Card.builder()
                .id(text(issue, "/id"))
                .key(text(issue, "/identifier"))
                .title(text(issue, "/title"))
                .body(issue.path("description").asText(""))
                .url(text(issue, "/url"))
                .column(text(issue, "/state/name"))
                .progress(progress(issue))
                .priority(issue.path("priority").asInt())
                .position(issue.path("prioritySortOrder").asDouble())
                .createdAt(Instant.parse(text(issue, "/createdAt")))
                .updatedAt(Instant.parse(text(issue, "/updatedAt")))
                .blockers(inverseRelations.stream()
                        .filter(Cards::blocks)
                        .map(relation -> blocker(relation.path("issue")))
                        .distinct()
                        .toList())
                .subIssues(children.stream().map(Cards::blocker).toList())
                .latestComment(latestComment(issue))
                .inScope(scope.holds(issue))
                .archived(archived(issue))
                .build();
    }

    static Optional<String> latestComment(JsonNode issue) {
        return Optional.ofNullable(issue.at("/comments/nodes/0/id").textValue());
    }

    /** A relation that was archived along with its blocker still stands; one archived by itself was removed. */
    static boolean blocks(JsonNode relation) {
        return relation.path("type").asText().equals("blocks")
                && (!relation.hasNonNull("archivedAt") || archived(relation.path("issue")));
    }

    private static Blocker blocker(JsonNode issue) {
        return new Blocker(text(issue, "/id"), text(issue, "/identifier"), progress(issue));
    }

    /** Nobody will finish an issue that was put away while open, and whatever it blocks must not wait in silence. */
    static Progress progress(JsonNode issue) {
        return switch (text(issue, "/state/type")) {
            case "completed" -> Progress.COMPLETED;
            case "canceled", "duplicate" -> Progress.CANCELED;
            default -> archived(issue) ? Progress.CANCELED : Progress.OPEN;
        };
    }

    private static boolean archived(JsonNode issue) {
        return issue.hasNonNull("archivedAt") || issue.path("trashed").asBoolean();
    }

    static String text(JsonNode node, String pointer) {
        JsonNode value = node.at(pointer);
        if (!value.isTextual()) {
            throw new IllegalArgumentException("it has no " + pointer.substring(1));
        }
        return value.asText();
    }
}
