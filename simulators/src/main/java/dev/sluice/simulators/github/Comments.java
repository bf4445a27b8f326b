package dev.sluice.simulators.github;

import static dev.sluice.simulators.github.Graph.object;

import dev.sluice.simulators.github.Issue.Comment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The conversations on issues and pull requests. */
final class Comments {
    private final Hub hub;
    private final Uploads uploads;

    Comments(Hub hub, Uploads uploads) {
        this.hub = hub;
        this.uploads = uploads;
    }

    String add(long number, String login, String body) {
        synchronized (hub.lock) {
            Comment comment = new Comment("IC_" + hub.nextId(), login, body, hub.stamp(), Optional.empty(), false);
            hub.edit(number, issue -> issue.withComments(Hub.plus(issue.comments(), comment)));
            announce("created", number, comment.id());
            return comment.id();
        }
    }

    void edit(String id, String body) {
        replace(
                id,
                "edited",
                old -> List.of(
                        new Comment(id, old.login(), body, old.createdAt(), Optional.of(hub.stamp()), old.hidden())));
    }

    void hide(String id) {
        replace(
                id,
                "edited",
                old -> List.of(new Comment(id, old.login(), old.body(), old.createdAt(), old.editedAt(), true)));
    }

    void delete(String id) {
        replace(id, "deleted", old -> List.of());
    }

    Optional<Map<String, Object>> node(String id) {
        return hub.issues.replica().values().stream()
                .flatMap(issue -> issue.comments().stream())
                .filter(comment -> comment.id().equals(id))
                .findFirst()
                .map(this::inGraph);
    }

    Map<String, Object> inGraph(Comment comment) {
        return authored(object("IssueComment"), comment.login(), comment.body())
                .with("id", comment.id())
                .with("createdAt", comment.createdAt())
                .with("lastEditedAt", comment.editedAt().orElse(null))
                .with("isMinimized", comment.hidden())
                .build();
    }

    /** Adds the fields that an issue shares with a comment. */
    Graph authored(Graph object, String login, String body) {
        return object.with("body", body)
                .lazy("bodyHTML", call -> uploads.html(body))
                .with("author", login.equals(GitHubSimulator.GHOST) ? null : Graph.actor(login))
                .with("viewerDidAuthor", login.equals(hub.viewer));
    }

    static Map<String, Object> inRest(Comment comment) {
        String type = comment.login().endsWith("[bot]") ? "Bot" : "User";
        return Map.of(
                "node_id", comment.id(),
                "body", comment.body(),
                "created_at", comment.createdAt().toString(),
                "user", Map.of("login", comment.login(), "type", type));
    }

    private void replace(String id, String action, Function<Comment, List<Comment>> change) {
        synchronized (hub.lock) {
            long number = hub.issues.primary().values().stream()
                    .filter(issue -> issue.comments().stream()
                            .anyMatch(comment -> comment.id().equals(id)))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("no comment " + id))
                    .number();
            hub.edit(
                    number,
                    issue -> issue.withComments(issue.comments().stream()
                            .flatMap(old -> (old.id().equals(id) ? change.apply(old) : List.of(old)).stream())
                            .toList()));
            announce(action, number, id);
        }
    }

    /** A pull request's comments are an issue's too, which then has one more member. */
    private void announce(String action, long number, String id) {
        Map<String, Object> issue = new HashMap<>(Map.of("number", number));
        if (hub.pulls.primary().containsKey(number)) {
            issue.put("pull_request", Map.of("html_url", "https://github.example/pull/" + number));
        }
        hub.deliver("issue_comment", Map.of("action", action, "issue", issue, "comment", Map.of("node_id", id)));
    }
}
