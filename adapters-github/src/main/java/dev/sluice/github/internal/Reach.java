package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Response;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How far the token sees.
 *
 * @param repository the repository's number, by which GitHub's storage knows it
 * @param confined whether the token sees no other private or internal repository, so that a file it gets is ours or public
 */
record Reach(long repository, boolean confined) {
    static Reach of(Api api, GitHubGraph graph) {
        return api.login().isApp() ? ofApp(api, graph) : ofAccount(graph);
    }

    /** An app's bot has no repositories of its own, so GraphQL would show any app as confined. */
    private static Reach ofApp(Api api, GitHubGraph graph) {
        long ours = graph.send("RepositoryNumber", Map.of())
                .at("/repository/databaseId")
                .asLong(-1);
        Response response = api.rest("GET", "/installation/repositories?per_page=100", null);
        if (!response.ok()) {
            throw Failures.of(response);
        }
        JsonNode list = response.json();
        JsonNode seen = list.path("repositories");
        boolean confined = seen.size() == list.path("total_count").asInt(-1)
                && seen.valueStream()
                        .allMatch(other -> other.path("id").asLong() == ours
                                || !other.path("private").asBoolean(true));
        return new Reach(ours, confined);
    }

    /** An answer with any error shows no confinement. */
    private static Reach ofAccount(GitHubGraph graph) {
        GitHubGraph.Reply reply = graph.partial("Reach", Map.of());
        JsonNode ours = reply.data().path("repository");
        boolean confined = reply.errors().isEmpty()
                && Stream.of("/viewer/repositories/nodes", "/search/nodes")
                        .map(reply.data()::at)
                        .allMatch(seen -> seen.isArray()
                                && seen.valueStream()
                                        .allMatch(other -> other.path("id").equals(ours.path("id"))));
        return new Reach(ours.path("databaseId").asLong(-1), confined);
    }
}
