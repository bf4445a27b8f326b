package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Bodies;
import dev.sluice.port.Progress;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Changes the issues behind the cards, in ways that are all safe to repeat. */
public record Issues(GitHubGraph graph, Writers writers) {
    /** A repeat comes soon after the first try, so its issue is among the newest. */
    private static final int PAGES_SEARCHED = 5;

    public void comment(String id, UUID commentId, String text) {
        List<JsonNode> comments = graph.all("Comments", Map.of("id", id), "/node/comments");
        if (!Authored.anyPostedAs(commentId, comments, writers)) {
            graph.send("Comment", Map.of("id", id, "body", Bodies.marked(commentId, text)));
        }
    }

    /** An issue that a person closed as not planned stays that way. */
    public boolean close(String id) {
        Progress progress = Cards.progress(state(id).path("node"));
        if (progress == Progress.OPEN) {
            graph.send("Close", Map.of("id", id));
            progress = Cards.progress(state(id).path("node"));
        }
        return progress == Progress.COMPLETED;
    }

    /** The issue gets no label and is put on no project. */
    public void fileFollowUp(String id, UUID followUpId, String title, String body) {
        JsonNode state = state(id);
        long parent = state.at("/node/number").asLong();
        if (!isFiled(followUpId, parent)) {
            graph.send(
                    "FileIssue",
                    Map.of(
                            "repository", state.at("/repository/id").asText(),
                            "title", Bodies.title(title),
                            "body", Bodies.marked(followUpId, "Follows up #" + parent + ".\n\n" + body)));
        }
    }

    /** Lists issues instead of searching them, because the search index lags. */
    private boolean isFiled(UUID followUpId, long parent) {
        Map<String, String> variables = Map.of();
        for (int i = 0; i < PAGES_SEARCHED; i++) {
            JsonNode page = graph.send("NewestIssues", variables).at("/repository/issues");
            if (Authored.anyPostedAs(
                    followUpId, page.path("nodes").valueStream().toList(), writers)) {
                return true;
            }
            if (!GitHubGraph.hasMore(page)
                    || page.path("nodes")
                            .valueStream()
                            .anyMatch(issue -> issue.path("number").asLong() == parent)) {
                break;
            }
            variables = Map.of("after", page.at("/pageInfo/endCursor").asText());
        }
        return false;
    }

    private JsonNode state(String id) {
        return graph.send("IssueState", Map.of("id", id));
    }
}
