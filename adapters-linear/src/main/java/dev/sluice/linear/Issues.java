package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.adapters.internal.Batches;
import dev.sluice.linear.LinearApi.Page;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException.Kind;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists and reads the issues of one scope. */
record Issues(LinearApi api, Scope scope) {
    private static final String AT = "/issues";
    private static final int PAGE = PageSize.LARGEST;
    /** A poll's first page is small, because Linear prices a query by how much it asks for. */
    private static final int FIRST_PAGE = 25;
    /** How many issues have their many relations read together. */
    private static final int CROWD = 25;

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    Listing all() {
        // Taken first, so that whatever changes while the pages are read falls to the next poll.
        Watermark start = Watermark.start(scope);
        Watermark watermark = start.after(latest(start).nodes());
        Listing.Builder listing = Listing.builder().cursor(watermark.cursor());
        list(variables(scope.filter(), "createdAt", false, PAGE), listing);
        return listing.build();
    }

    /** Filters by team alone, so that an issue that has lost the label is seen. */
    Listing changedSince(Watermark before) {
        Page latest = latest(before);
        Watermark after = before.after(latest.nodes());
        Listing.Builder listing = Listing.builder().cursor(after.cursor());
        if (!after.equals(before)) {
            follow(latest, changes(before, PAGE), listing);
        }
        return listing.build();
    }

    /** Uses a filter, since asking for a missing issue by id, or for a malformed id, fails the whole query. */
    Listing read(Set<String> ids) {
        Listing.Builder listing = Listing.builder();
        for (List<String> batch :
                Batches.of(ids.stream().filter(ID.asMatchPredicate()).toList(), PAGE)) {
            list(byId(batch), listing);
        }
        return listing.build();
    }

    /** The card for an issue that a mutation returned. */
    Card card(JsonNode issue) {
        Listing.Builder listing = Listing.builder();
        add(List.of(issue), listing);
        return listing.build().cards().stream()
                .findFirst()
                .orElseThrow(() -> api.failure(Kind.TIMED_OUT, "accepted a change but didn't show its result"));
    }

    private Page latest(Watermark watermark) {
        return page(changes(watermark, FIRST_PAGE), Optional.empty());
    }

    private Map<String, Object> changes(Watermark watermark, int first) {
        var filter = new HashMap<>(scope.teamFilter());
        filter.put("updatedAt", Map.of("gte", watermark.since().toString()));
        return variables(filter, "updatedAt", true, first);
    }

    private Map<String, Object> variables(Map<String, ?> filter, String orderBy, boolean archived, int first) {
        return scope.variables(Map.of("filter", filter, "orderBy", orderBy, "archived", archived, "first", first));
    }

    private void list(Map<String, Object> variables, Listing.Builder listing) {
        follow(page(variables, Optional.empty()), variables, listing);
    }

    private Map<String, Object> byId(List<String> ids) {
        return variables(Map.of("id", Map.of("in", ids)), "createdAt", true, ids.size());
    }

    private void follow(Page first, Map<String, Object> variables, Listing.Builder listing) {
        Page page = first;
        add(page.nodes(), listing);
        while (page.next().isPresent()) {
            page = page(variables, page.next());
            add(page.nodes(), listing);
        }
    }

    private Page page(Map<String, Object> variables, Optional<String> after) {
        try {
            return api.page(Query.ISSUES, variables, AT, after);
        } catch (IssueFaults.ListLost lost) {
            var withoutScope = new HashMap<>(variables);
            withoutScope.keySet().removeAll(scope.variables(Map.of()).keySet());
            Page stubs = api.page(Query.ISSUE_IDS, withoutScope, AT, after);
            return new Page(inFull(stubs.nodes()), stubs.next());
        }
    }

    /** Reads the issues in ever smaller batches, until each that spoils a batch stands alone. */
    private List<JsonNode> inFull(List<JsonNode> stubs) {
        List<String> ids = stubs.stream().map(stub -> stub.path("id").asText()).toList();
        try {
            return ids.isEmpty() ? List.of() : api.all(Query.ISSUES, byId(ids), AT);
        } catch (IssueFaults.ListLost lost) {
            if (stubs.size() == 1) {
                IssueFaults.mark((ObjectNode) stubs.get(0), lost);
                return stubs;
            }
            return Batches.of(stubs, (stubs.size() + 1) / 2).stream()
                    .flatMap(half -> inFull(half).stream())
                    .toList();
        }
    }

    private void add(List<JsonNode> issues, Listing.Builder listing) {
        Map<String, List<JsonNode>> relations = relations(issues);
        for (JsonNode issue : issues) {
            String id = issue.path("id").asText();
            Optional<String> fault = IssueFaults.of(issue, scope);
            if (fault.isPresent() || !relations.containsKey(id)) {
                listing.putUnreadable(id, fault.orElse("Linear didn't show all of its relations"));
                continue;
            }
            try {
                listing.addCards(Cards.of(issue, relations.get(id), scope));
            } catch (IllegalArgumentException | DateTimeException e) {
                listing.putUnreadable(id, "Linear's reply is malformed: " + e.getMessage());
            }
        }
    }

    /** Each issue's incoming relations. They have no filter, so a blocker may be pages behind the merely related. */
    private Map<String, List<JsonNode>> relations(List<JsonNode> issues) {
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
            for (JsonNode issue : api.all(Query.RELATIONS, Map.of("ids", ids, "first", ids.size()), AT)) {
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
