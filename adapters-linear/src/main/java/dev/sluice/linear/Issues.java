package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.adapters.internal.Batches;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.linear.LinearApi.Page;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException.Kind;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Lists and reads the issues of one scope. */
record Issues(LinearApi api, Scope scope) {
    private static final String AT = "/issues";
    private static final int PAGE = PageSize.LARGEST;
    /** A poll's first page is small, because Linear prices a query by how much it asks for. */
    private static final int FIRST_PAGE = 25;

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** A page of issues, and the reply that it came in. */
    private record Reply(Page issues, JsonNode data) {}

    /** A malformed id would fail the whole query. */
    static boolean isId(String text) {
        return ID.matcher(text).matches();
    }

    Listing all() {
        // Taken first, so that whatever changes while the pages are read falls to the next poll.
        Watermark start = Watermark.start(scope);
        Watermark watermark = advance(start, latest(start));
        Listing.Builder listing = Listing.builder().cursor(watermark.cursor());
        list(variables(scope.filter(), "createdAt", false, PAGE), listing);
        return listing.build();
    }

    /** Filters by team alone, so that an issue that has lost the label is seen. */
    Listing changedSince(Watermark before) {
        Reply latest = latest(before);
        Watermark after = advance(before, latest);
        Listing.Builder listing = Listing.builder().cursor(after.cursor());
        if (!after.equals(before)) {
            listChanges(before, latest, listing);
        }
        return listing.build();
    }

    /** Uses a filter, since asking for a missing issue by id, or for a malformed id, fails the whole query. */
    Listing read(Set<String> ids) {
        Listing.Builder listing = Listing.builder();
        for (List<String> batch : Batches.of(ids.stream().filter(Issues::isId).toList(), PAGE)) {
            list(byId(batch), listing);
        }
        return listing.build();
    }

    /** The card for an issue that a mutation returned. */
    Card card(JsonNode issue) {
        return listing(issue).cards().stream()
                .findFirst()
                .orElseThrow(() -> api.failure(Kind.TIMED_OUT, "accepted a change but didn't show its result"));
    }

    /** An issue's card, or why it is unreadable. */
    Listing listing(JsonNode issue) {
        Listing.Builder listing = Listing.builder();
        add(List.of(issue), listing);
        return listing.build();
    }

    /** One request for both the issues that changed last and the newest comments. */
    private Reply latest(Watermark watermark) {
        var comments = Map.of("commented", commentFilter(watermark), "withComments", true);
        return page(GraphQl.with(changes(watermark, FIRST_PAGE), comments), Optional.empty());
    }

    private Watermark advance(Watermark watermark, Reply latest) {
        return watermark.after(
                latest.issues().nodes(),
                api.page(latest.data().path("comments")).nodes());
    }

    /** A comment or a change to a sub-issue alters a card, but needn't move its {@code updatedAt}, so those are read too. */
    private void listChanges(Watermark since, Reply latest, Listing.Builder listing) {
        Map<String, String> newestComments = newestComments(since, latest);
        Set<String> touched = new LinkedHashSet<>(newestComments.keySet());
        Set<String> listed = new HashSet<>();
        follow(latest.issues(), changes(since, PAGE), issues -> {
            List<JsonNode> current = issues.stream()
                    .filter(issue -> showsNewest(issue, newestComments))
                    .toList();
            add(current, listing);
            current.forEach(issue -> listed.add(issue.path("id").asText()));
            issues.stream()
                    .map(issue -> issue.at("/parent/id"))
                    .filter(JsonNode::isTextual)
                    .forEach(parent -> touched.add(parent.asText()));
        });
        touched.removeAll(listed);
        for (List<String> batch : Batches.of(List.copyOf(touched), PAGE)) {
            var inScope = GraphQl.with(scope.filter(), Map.of("id", Map.of("in", batch)));
            list(variables(inScope, "createdAt", false, batch.size()), listing);
        }
    }

    /** One reply needn't be one snapshot, and the watermark is about to pass the comment. */
    private static boolean showsNewest(JsonNode issue, Map<String, String> newestComments) {
        String newest = newestComments.get(issue.path("id").asText());
        return newest == null || Cards.latestComment(issue).equals(Optional.of(newest));
    }

    /** By issue, the id of the newest comment since the watermark. */
    private Map<String, String> newestComments(Watermark since, Reply latest) {
        var variables = Map.of("commented", commentFilter(since), "first", PAGE);
        var newest = new HashMap<String, String>();
        for (JsonNode comment :
                api.follow(api.page(latest.data().path("comments")), Query.COMMENTED, variables, "/comments")) {
            newest.putIfAbsent(
                    comment.path("issueId").asText(), comment.path("id").asText());
        }
        newest.keySet().removeIf(id -> !isId(id));
        return newest;
    }

    private Map<String, Object> commentFilter(Watermark watermark) {
        return Map.of(
                "issue",
                scope.filter(),
                "createdAt",
                Map.of("gte", watermark.since().toString()));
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
        follow(page(variables, Optional.empty()).issues(), variables, issues -> add(issues, listing));
    }

    private Map<String, Object> byId(List<String> ids) {
        return variables(Map.of("id", Map.of("in", ids)), "createdAt", true, ids.size());
    }

    private void follow(Page first, Map<String, Object> variables, Consumer<List<JsonNode>> take) {
        Page page = first;
        take.accept(page.nodes());
        while (page.next().isPresent()) {
            page = page(variables, page.next()).issues();
            take.accept(page.nodes());
        }
    }

    private Reply page(Map<String, Object> variables, Optional<String> after) {
        try {
            JsonNode data = api.fetch(Query.ISSUES, variables, after);
            return new Reply(api.page(data.at(AT), after), data);
        } catch (IssueFaults.ListLost lost) {
            var withoutScope = new HashMap<>(variables);
            withoutScope.keySet().removeAll(scope.variables(Map.of()).keySet());
            JsonNode data = api.fetch(Query.ISSUE_IDS, withoutScope, after);
            Page stubs = api.page(data.at(AT), after);
            return new Reply(new Page(inFull(stubs.nodes()), stubs.next()), data);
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
        Map<String, List<JsonNode>> relations = new Relations(api, scope).of(issues);
        Map<String, List<JsonNode>> children = new SubIssues(api).of(issues);
        List<Card> cards = new ArrayList<>();
        for (JsonNode issue : issues) {
            String id = issue.path("id").asText();
            Optional<String> fault = IssueFaults.of(issue, scope);
            if (fault.isPresent() || !relations.containsKey(id)) {
                listing.putUnreadable(id, fault.orElse("Linear didn't show all of its relations"));
                continue;
            }
            if (!children.containsKey(id)) {
                listing.putUnreadable(id, "Linear didn't show all of its sub-issues");
                continue;
            }
            try {
                cards.add(Cards.of(issue, relations.get(id), children.get(id), scope));
            } catch (IllegalArgumentException | DateTimeException e) {
                listing.putUnreadable(id, "Linear's reply is malformed: " + e.getMessage());
            }
        }
        listing.addAllCards(new Relations(api, scope).withBlocking(cards));
    }
}
