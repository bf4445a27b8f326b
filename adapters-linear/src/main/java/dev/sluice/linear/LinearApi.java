package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Http;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Sends queries to Linear, and follows their pages. */
final class LinearApi {
    private final Map<Query, PageSize> pageSizes = new ConcurrentHashMap<>();
    private final Duration timeout;
    private final Http http;
    private final GraphQl graphQl;
    private final Replies replies;

    LinearApi(URI endpoint, String token, Duration timeout, Clock clock) {
        String bare = token.replaceFirst("(?i)^Bearer\\s+", "");
        boolean oauth = bare.startsWith("lin_oauth_") || (!bare.equals(token) && !bare.startsWith("lin_api_"));
        this.http = Http.to("Linear")
                .header("Authorization", oauth ? "Bearer " + bare : bare)
                .secret(bare)
                .timeout(timeout);
        this.graphQl = new GraphQl(http, endpoint);
        this.timeout = timeout;
        this.replies = new Replies(http, clock);
    }

    /**
     * Returns a query's data. A partial reply is a failure, since what it leaves out would pass for deleted, unless it is a
     * list of issues whose errors can be {@link IssueFaults#mark marked} on the issues that they concern.
     */
    JsonNode query(Query query, Map<String, ?> variables) {
        GraphQl.Result result = ask(query, variables);
        boolean concernsEveryCall = Replies.concernsEveryCall(result);
        if (query.listsIssues() && !concernsEveryCall && IssueFaults.explainEveryError(result)) {
            return IssueFaults.mark(result);
        }
        try {
            return replies.data(result);
        } catch (ServiceException e) {
            throw !concernsEveryCall && e.kind() != Kind.RATE_LIMITED && Replies.mayBeTooMuch(result)
                    ? PageSize.blameSize(e)
                    : e;
        }
    }

    PageSize pageSize(Query query) {
        return pageSizes.computeIfAbsent(query, unused -> new PageSize());
    }

    /** Returns a mutation's payload. */
    JsonNode mutate(Query mutation, Map<String, ?> variables) {
        return replies.payload(graphQl.send(mutation.document, variables));
    }

    /** Sends a mutation for which an error that holds {@code alreadyDone} means that nothing is left to do. */
    void mutateOnce(Query mutation, Map<String, ?> variables, String alreadyDone) {
        GraphQl.Result result = graphQl.send(mutation.document, variables);
        if (!result.messages().contains(alreadyDone)) {
            replies.payload(result);
        }
    }

    /** The page of the connection at the JSON pointer {@code at} that comes after a cursor. */
    Page page(Query query, Map<String, ?> variables, String at, Optional<String> after) {
        return page(fetch(query, variables, after).at(at), after);
    }

    /** The data of a query for the page after a cursor. It may hold fewer than the variable {@code first} asks for. */
    JsonNode fetch(Query query, Map<String, ?> variables, Optional<String> after) {
        var all = new HashMap<String, Object>(variables);
        after.ifPresent(cursor -> all.put("after", cursor));
        return query.shrinks() && variables.get("first") instanceof Integer wanted
                ? pageSize(query).fit(wanted, count -> {
                    all.put("first", count);
                    return query(query, all);
                })
                : query(query, all);
    }

    Page page(JsonNode connection, Optional<String> after) {
        Page page = page(connection);
        if (after.isPresent() && after.equals(page.next())) {
            throw failure(Kind.UNAVAILABLE, "sent the same page twice");
        }
        return page;
    }

    Page page(JsonNode connection) {
        if (!connection.path("nodes").isArray()) {
            throw failure(Kind.UNAVAILABLE, "left a list out of its reply");
        }
        JsonNode info = connection.path("pageInfo");
        return new Page(
                connection.path("nodes").valueStream().toList(),
                info.path("hasNextPage").asBoolean()
                        ? Optional.of(info.path("endCursor").asText())
                        : Optional.empty());
    }

    /** The nodes of this page and of each later one. */
    List<JsonNode> follow(Page first, Query query, Map<String, ?> variables, String at) {
        Page page = first;
        List<JsonNode> nodes = new ArrayList<>(page.nodes());
        while (page.next().isPresent()) {
            page = page(query, variables, at, page.next());
            nodes.addAll(page.nodes());
        }
        return nodes;
    }

    /** The nodes of every page. */
    List<JsonNode> all(Query query, Map<String, ?> variables, String at) {
        return follow(page(query, variables, at, Optional.empty()), query, variables, at);
    }

    /** Fetches a file with the token. The caller vouches for the address. */
    byte[] download(URI address, int limitBytes, Predicate<URI> mayRedirectTo) {
        return http.download(address, limitBytes, mayRedirectTo);
    }

    ServiceException failure(Kind kind, String what) {
        return http.failure(kind, what);
    }

    private GraphQl.Result ask(Query query, Map<String, ?> variables) {
        long start = System.nanoTime();
        try {
            return graphQl.send(query.document, variables);
        } catch (ServiceException e) {
            throw System.nanoTime() - start >= timeout.toNanos() ? PageSize.blameSize(e) : e;
        }
    }

    /** Some of a connection's nodes, and the cursor of those that follow. */
    record Page(List<JsonNode> nodes, Optional<String> next) {
        /** Linear lists the newest first. */
        List<JsonNode> oldestFirst() {
            List<JsonNode> reversed = new ArrayList<>(nodes);
            Collections.reverse(reversed);
            return reversed;
        }
    }
}
