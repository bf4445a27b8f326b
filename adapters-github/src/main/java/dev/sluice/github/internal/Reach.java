package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How far the token sees.
 *
 * @param repository the repository's number, by which GitHub's storage knows it
 * @param confined whether the token sees no other private or internal repository, so that a file it gets is ours or public
 */
record Reach(long repository, boolean confined) {
    /** An answer with any error shows no confinement. */
    static Reach of(GitHubGraph graph) {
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
