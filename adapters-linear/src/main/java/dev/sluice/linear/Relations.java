package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Batches;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the relations that a page of issues has no room for. */
record Relations(LinearApi api, Scope scope) {
    /** How many issues have their many relations read together. */
    private static final int CROWD = 25;

    /** What these block costs about 8,400 of the 10,000 points that a query may. */
    private static final int WAITING_AT_ONCE = 75;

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

    /** The cards, with what each blocks. Only one that also waits can be in a cycle, so the rest cost no request. */
    List<Card> withBlocking(List<Card> cards) {
        List<String> waiting = cards.stream()
                .filter(card -> card.inScope()
                        && Stream.concat(card.blockers().stream(), card.subIssues().stream())
                                .anyMatch(other -> other.progress() == Progress.OPEN))
                .map(Card::id)
                .toList();
        var blocking = new HashMap<String, List<String>>();
        Batches.of(waiting, WAITING_AT_ONCE).forEach(ids -> readBlocking(ids, blocking));
        return cards.stream()
                .map(card -> card.toBuilder()
                        .blocking(blocking.getOrDefault(card.id(), List.of()))
                        .build())
                .toList();
    }

    /** An issue for which Linear can't show this gets no entry, which can only leave it waiting. */
    private void readBlocking(List<String> ids, Map<String, List<String>> blocking) {
        try {
            for (JsonNode issue : api.all(Query.BLOCKING, Map.of("ids", ids, "first", ids.size()), "/issues")) {
                blocking.put(
                        issue.path("id").asText(),
                        issue.at("/relations/nodes")
                                .valueStream()
                                .filter(Cards::blocks)
                                .map(relation -> relation.at("/relatedIssue/id").asText())
                                .toList());
            }
        } catch (IssueFaults.ListLost lost) {
            if (ids.size() > 1) {
                Batches.of(ids, (ids.size() + 1) / 2).forEach(half -> readBlocking(half, blocking));
            }
        }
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
