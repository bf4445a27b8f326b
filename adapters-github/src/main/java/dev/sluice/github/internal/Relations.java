package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Batches;
import dev.sluice.port.Blocker;
import dev.sluice.port.Progress;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The issues that an issue waits for, in any repository. */
record Relations(GitHubGraph graph, String repositoryId) {
    private static final Blocker HIDDEN = new Blocker("hidden", "an issue that the token can't see", Progress.UNKNOWN);
    private static final Pattern RELATED = Pattern.compile(".*/(blockedBy|subIssues|blockers|children)/nodes/\\d+");

    /** Whether an error stands for a whole related issue, which is then null. A parent's passing fault must not count. */
    static boolean hidesOne(JsonNode error) {
        String path = GitHubGraph.path(error);
        return RELATED.matcher(path).matches()
                || (path.endsWith("/parent") && (Failures.isForbidden(error) || GitHubGraph.isNotFound(error)));
    }

    List<Blocker> blockers(JsonNode issue) {
        return all(issue, "blockedBy", "MoreBlockers").stream()
                .map(this::blocker)
                .toList();
    }

    /** One that the token can't see may be null or just missing. The summary counts it, and tells when all are closed. */
    List<Blocker> subIssues(JsonNode issue) {
        List<JsonNode> listed = all(issue, "subIssues", "MoreSubIssues");
        List<Blocker> visible =
                listed.stream().filter(JsonNode::isObject).map(this::blocker).toList();
        int total = issue.at("/subIssuesSummary/total").asInt();
        boolean allClosed = total >= listed.size()
                && issue.at("/subIssuesSummary/completed").asInt() >= total;
        int hidden = allClosed ? 0 : Math.max(total, listed.size()) - visible.size();
        return Stream.concat(visible.stream(), Collections.nCopies(hidden, HIDDEN).stream())
                .toList();
    }

    /**
     * By issue, the ids of those that it blocks. Only one that also waits can be in a cycle, so the rest cost no request. Errors
     * are passed over, since they can only leave a card waiting until the next read.
     */
    Map<String, List<String>> blocking(List<JsonNode> issues) {
        List<String> ids = issues.stream()
                .filter(issue -> issue.at("/issueDependenciesSummary/blocking").asInt() > 0)
                .filter(issue -> mayHoldOpen(issue.path("blockedBy")) || mayHoldOpen(issue.path("subIssues")))
                .map(issue -> issue.path("id").asText())
                .toList();
        Map<String, List<String>> blocking = new HashMap<>();
        for (List<String> batch : Batches.of(ids, 100)) {
            for (JsonNode issue :
                    graph.partial("Blocking", Map.of("ids", batch)).data().path("nodes")) {
                blocking.put(
                        issue.path("id").asText(), issue.at("/blocking/nodes").findValuesAsText("id"));
            }
        }
        return blocking;
    }

    private static boolean mayHoldOpen(JsonNode connection) {
        return GitHubGraph.hasMore(connection)
                || connection.findValuesAsText("state").contains("OPEN");
    }

    boolean isOurs(JsonNode issue) {
        return issue.at("/repository/id").asText().equals(repositoryId);
    }

    String key(JsonNode issue) {
        return (isOurs(issue) ? "" : issue.at("/repository/nameWithOwner").asText()) + "#"
                + issue.path("number").asText();
    }

    private Blocker blocker(JsonNode issue) {
        return issue.isObject() ? new Blocker(issue.path("id").asText(), key(issue), Cards.progress(issue)) : HIDDEN;
    }

    private List<JsonNode> all(JsonNode issue, String field, String query) {
        return GitHubGraph.nodes(
                issue.path(field),
                after -> graph.partial(query, Map.of("id", issue.path("id").asText(), "after", after))
                        .whole(Relations::hidesOne)
                        .at("/node/" + field));
    }
}
