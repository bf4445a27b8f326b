package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Bodies;
import dev.sluice.port.Comment;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The conversations on issues and pull requests, which Gitea keeps alike. */
record Comments(GiteaApi api, People people) {
    private static final int MOST = 1_000;

    /** Oldest first. */
    List<JsonNode> on(long number) {
        return api.whole("issues/" + number + "/comments").stream()
                .sorted(Comparator.comparingLong(comment -> comment.path("id").asLong()))
                .toList();
    }

    List<Comment> discussion(long number) {
        List<JsonNode> all = on(number);
        Writers writers = people.writers();
        return all.stream()
                .skip(Math.max(0, all.size() - MOST))
                .map(comment -> judged(comment, writers))
                .toList();
    }

    void add(long number, UUID id, String text) {
        if (!anyPostedAs(id, on(number), people.writers())) {
            api.write("POST", "issues/" + number + "/comments", Map.of("body", Bodies.marked(id, text)));
        }
    }

    /** Whether Sluice posted one of these comments or issues with this id. A stranger can type the marker too. */
    static boolean anyPostedAs(UUID id, List<JsonNode> texts, Writers writers) {
        return texts.stream()
                .anyMatch(text ->
                        Bodies.markOf(text.path("body").asText("")).equals(Optional.of(id)) && writers.wrote(text));
    }

    static boolean isEdited(JsonNode comment) {
        return !comment.path("updated_at").equals(comment.path("created_at"));
    }

    /** The token may have changed hands, so any writer's marker counts as Sluice's. */
    static Comment judged(JsonNode comment, Writers writers) {
        String text = comment.path("body").asText("");
        String login = comment.at("/user/login").asText("Ghost");
        Comment.Builder judged = Comment.builder()
                .id(comment.path("id").asText())
                .createdAt(GiteaApi.instant(comment.path("created_at")))
                .author(login)
                .edited(isEdited(comment))
                .text(text);
        if (!writers.vouchForComment(comment)) {
            return judged.source(Comment.Source.STRANGER).build();
        }
        Optional<UUID> marker = Bodies.markOf(text);
        return judged.source(marker.isPresent() ? Comment.Source.SLUICE : Comment.Source.TEAMMATE)
                .addAccounts(login)
                .postedAs(marker)
                .text(Bodies.unmarked(text))
                .build();
    }
}
