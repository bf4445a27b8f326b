package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Batches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads issues' children. A page of cards has points to spare only for saying which have any. */
record SubIssues(LinearApi api) {
    /** By parent, newest first. An issue whose children Linear can't show gets no entry. */
    Map<String, List<JsonNode>> of(List<JsonNode> issues) {
        var children = new HashMap<String, List<JsonNode>>();
        var parents = new ArrayList<String>();
        for (JsonNode issue : issues) {
            JsonNode connection = issue.path("children");
            if (!connection.path("nodes").isArray()) {
                continue;
            }
            List<JsonNode> shown = api.page(connection).nodes();
            // Only the query for a whole issue asks for more than an id, and for whether there are more.
            if (shown.isEmpty() || !connection.at("/pageInfo/hasNextPage").asBoolean(true)) {
                children.put(issue.path("id").asText(), shown);
            } else {
                parents.add(issue.path("id").asText());
            }
        }
        if (!parents.isEmpty()) {
            read(parents, children);
        }
        return children;
    }

    /** Halves a batch that has an error, until the parent that it concerns stands alone. */
    private void read(List<String> parents, Map<String, List<JsonNode>> children) {
        if (!tryToRead(parents, children) && parents.size() > 1) {
            Batches.of(parents, (parents.size() + 1) / 2).forEach(half -> read(half, children));
        }
    }

    private boolean tryToRead(List<String> parents, Map<String, List<JsonNode>> children) {
        List<JsonNode> found;
        try {
            found = api.all(Query.CHILDREN, Map.of("parents", parents, "first", PageSize.LARGEST), "/issues");
        } catch (IssueFaults.ListLost lost) {
            return false;
        }
        if (found.stream().anyMatch(IssueFaults::isMarked)) {
            return false;
        }
        for (String parent : parents) {
            children.put(
                    parent,
                    found.stream()
                            .filter(child -> child.at("/parent/id").asText().equals(parent))
                            .toList());
        }
        return true;
    }
}
