package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Bodies;
import dev.sluice.port.Comment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A comment or an issue, as the fragment {@code authored} shows it. */
record Authored(JsonNode node) {
    /** Whether Sluice posted one of these with this id. A stranger can type the marker too. */
    static boolean anyPostedAs(UUID id, List<JsonNode> nodes, Writers writers) {
        List<Authored> marked = nodes.stream()
                .map(Authored::new)
                .filter(text -> text.marker().equals(Optional.of(id)))
                .toList();
        if (marked.stream().anyMatch(text -> text.isSluices(Set.of()))) {
            return true;
        }
        return !writers.among(
                        marked.stream().flatMap(text -> text.act().stream()).toList())
                .isEmpty();
    }

    String id() {
        return node.path("id").asText();
    }

    String body() {
        return node.path("body").asText("");
    }

    /** Whose access has to be known to judge it. That is nobody's where it is plainly Sluice's own. */
    Optional<Writers.Act> act() {
        return isSluices(Set.of()) ? Optional.empty() : person();
    }

    /** The token may have changed hands since, so any writer's or app's marker counts. */
    boolean isSluices(Set<String> writers) {
        return marker().isPresent()
                && (node.path("viewerDidAuthor").asBoolean() || isApp(node.path("author")) || isBy(writers));
    }

    boolean isBy(Set<String> writers) {
        return person().filter(act -> writers.contains(act.login())).isPresent();
    }

    Comment comment(Set<String> writers) {
        Comment.Builder comment = Comment.builder()
                .id(id())
                .createdAt(GitHubGraph.instant(node.path("createdAt")))
                .author(node.at("/author/login").asText("ghost"))
                // An app's name here may be the same as a person's login.
                .accounts(person().map(Writers.Act::login).stream().toList())
                .edited(node.hasNonNull("lastEditedAt"));
        if (isSluices(writers)) {
            return comment.source(Comment.Source.SLUICE)
                    .postedAs(marker())
                    .text(Bodies.unmarked(body()))
                    .build();
        }
        return comment.source(isBy(writers) ? Comment.Source.TEAMMATE : Comment.Source.STRANGER)
                .text(body())
                .build();
    }

    static boolean isApp(JsonNode actor) {
        return actor.path("__typename").asText().equals("Bot");
    }

    private Optional<Writers.Act> person() {
        return Writers.Act.of(node.path("author"), node.path("createdAt"));
    }

    private Optional<UUID> marker() {
        return Bodies.markOf(body());
    }
}
