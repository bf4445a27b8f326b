package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the relations that didn't fit on a page of issues. */
record Relations(LinearApi api, Scope scope) {
    /** How many issues have their many relations read together. */
    private static final int CROWD = 25;

    /** Each issue's incoming relations. They have no filter, so a blocker may be pages behind the merely related. */
    Map<String, List<JsonNode>> of(List<JsonNode> issues) {
        var relations = new HashMap<String, List<JsonNode>>();
        var crowded = new ArrayList<String>();
        for (JsonNode issue : issues) {
            JsonNode connection = issue.path("inverseRelations");
            if (connection.at("/pageInfo/hasNextPage").asBoolean()) {
                crowded.add(issue.path("id").asText());
            } else if (connection.hasNonNull("nodes")) {
                relations.put(issue.path("id").asText(), api.page(connection).nodes());
            }
        }
        while (!crowded.isEmpty()) {
            int read = api.pageSize(Query.RELATIONS).fit(Math.min(CROWD, crowded.size()), count -> {
                readRelations(List.copyOf(crowded.subList(0, count)), relations);
                return count;
            });
            crowded.subList(0, read).clear();
        }
        return relations;
    }

    /** An issue whose relations Linear can't show gets no entry. */
    private void readRelations(List<String> ids, Map<String, List<JsonNode>> relations) {
        try {
            for (JsonNode issue : api.all(Query.RELATIONS, Map.of("ids", ids, "first", ids.size()), "/issues")) {
                if (IssueFaults.of(issue, scope).isEmpty()) {
                    relations.put(issue.path("id").asText(), everyRelation(issue));
                }
            }
        } catch (IssueFaults.ListLost lost) {
            if (ids.size() > 1) {
                ids.forEach(id -> readRelations(List.of(id), relations));
            }
        }
    }

    private List<JsonNode> everyRelation(JsonNode issue) {
        return api.follow(
                api.page(issue.path("inverseRelations")),
                Query.RELATIONS,
                Map.of("ids", List.of(issue.path("id").asText()), "first", 1),
                "/issues/nodes/0/inverseRelations");
    }
}
