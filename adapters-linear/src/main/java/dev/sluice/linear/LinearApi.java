package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends queries to Linear, follows its pages and reads its errors. */
final class LinearApi {
    private static final Duration LONGEST_BELIEVABLE_RESET = Duration.ofMinutes(5);
    private static final List<String> RATE_LIMITS = List.of("Requests", "Complexity", "Endpoint-Requests");
    private static final Set<String> REFUSALS =
            Set.of("INPUT_ERROR", "INVALID_INPUT", "FORBIDDEN", "USAGE_LIMIT_EXCEEDED", "FEATURE_NOT_ACCESSIBLE");

    private static final Pattern TOO_MUCH = Pattern.compile("(?i)too complex|time-?out|timed out");

    private final Map<Query, PageSize> pageSizes = new ConcurrentHashMap<>();
    private final Duration timeout;
    private final Http http;
    private final GraphQl graphQl;
    private final Clock clock;

    LinearApi(URI endpoint, String token, Duration timeout, Clock clock) {
        String bare = token.replaceFirst("(?i)^Bearer\\s+", "");
        boolean oauth = bare.startsWith("lin_oauth_") || (!bare.equals(token) && !bare.startsWith("lin_api_"));
        this.http = Http.to("Linear")
                .header("Authorization", oauth ? "Bearer " + bare : bare)
                .secret(bare)
                .timeout(timeout);
        this.graphQl = new GraphQl(http, endpoint);
        this.timeout = timeout;
        this.clock = clock;
    }

    /**
     * Returns a query's data. A partial reply is a failure, since what it leaves out would pass for deleted, unless it is a
     * list of issues whose errors can be {@link IssueFaults#mark marked} on the issues that they concern.
     */
    JsonNode query(Query query, Map<String, ?> variables) {
        GraphQl.Result result = ask(query, variables);
        boolean concernsEveryCall = says(result, "RATELIMITED") || refusesToken(result);
        if (query.listsIssues() && !concernsEveryCall && IssueFaults.explainEveryError(result)) {
            return IssueFaults.mark(result);
        }
        try {
            return data(result);
        } catch (ServiceException e) {
            throw !concernsEveryCall && e.kind() != Kind.RATE_LIMITED && mayBeTooMuch(result)
                    ? PageSize.blameSize(e)
                    : e;
        }
    }

    PageSize pageSize(Query query) {
        return pageSizes.computeIfAbsent(query, unused -> new PageSize());
    }

    /** Returns a mutation's payload. */
    JsonNode mutate(Query mutation, Map<String, ?> variables) {
        return payload(graphQl.send(mutation.document, variables));
    }

    /** Sends a mutation for which an error that holds {@code alreadyDone} means that nothing is left to do. */
    void mutateOnce(Query mutation, Map<String, ?> variables, String alreadyDone) {
        GraphQl.Result result = graphQl.send(mutation.document, variables);
        if (!result.messages().contains(alreadyDone)) {
            payload(result);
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

    /** Linear's {@code message} may name only a kind of error, and leave the reason to the one meant for people. */
    static String describe(JsonNode error) {
        String message = error.path("message").asText();
        String reason = error.at("/extensions/userPresentableMessage").asText("");
        if (message.contains(reason)) {
            return message;
        }
        return reason.contains(message) ? reason : message + ": " + reason;
    }

    private static String describe(GraphQl.Result result) {
        return result.errors().stream().map(LinearApi::describe).distinct().collect(Collectors.joining("; "));
    }

    private GraphQl.Result ask(Query query, Map<String, ?> variables) {
        long start = System.nanoTime();
        try {
            return graphQl.send(query.document, variables);
        } catch (ServiceException e) {
            throw System.nanoTime() - start >= timeout.toNanos() ? PageSize.blameSize(e) : e;
        }
    }

    /** A gateway answers 502 or 504 when it gives up on a slow query. */
    private static boolean mayBeTooMuch(GraphQl.Result result) {
        int status = result.response().status();
        return status == 502
                || status == 504
                || TOO_MUCH.matcher(describe(result)).find();
    }

    private JsonNode payload(GraphQl.Result result) {
        return data(result)
                .valueStream()
                .filter(payload -> payload.path("success").asBoolean())
                .findFirst()
                .orElseThrow(() -> failure(Kind.REJECTED, "declined a change and gave no reason"));
    }

    private JsonNode data(GraphQl.Result result) {
        if (result.ok()) {
            return result.data();
        }
        Response response = result.response();
        if (response.status() == 429 || says(result, "RATELIMITED")) {
            throw response.rateLimited(response.retryAfter().or(() -> untilReset(response)));
        }
        if (refusesToken(result)) {
            throw failure(
                    Kind.UNAUTHORIZED,
                    "refused the token. Set board.token to an API key with read and write access. " + describe(result));
        }
        throw result.errors().isEmpty() ? notGraphQl(response) : refusal(result);
    }

    private static boolean refusesToken(GraphQl.Result result) {
        boolean lacksScope = says(result, "FORBIDDEN") && describe(result).contains("scope");
        return result.response().status() == 401 || says(result, "AUTHENTICATION_ERROR") || lacksScope;
    }

    private ServiceException refusal(GraphQl.Result result) {
        boolean ours = result.response().status() == 400 || REFUSALS.stream().anyMatch(code -> says(result, code));
        return ours
                ? failure(Kind.REJECTED, "refused the call: " + describe(result))
                : result.response().unclear("failed: " + describe(result));
    }

    private ServiceException notGraphQl(Response response) {
        if (response.ok()) {
            return response.unclear("answered with something other than GraphQL");
        }
        // A wrong address is no reason to give up a write.
        return response.status() == 404 || response.status() < 400
                ? failure(Kind.UNAVAILABLE, "answered " + response.status() + ". Check board.endpoint.")
                : response.failure();
    }

    /** Linear may name a reset an hour ahead though it refills continuously, so only a near one is believed. */
    private Optional<Duration> untilReset(Response response) {
        return RATE_LIMITS.stream()
                .map(limit -> "X-RateLimit-" + limit)
                .filter(limit -> response.header(limit + "-Remaining").equals(Optional.of("0")))
                .flatMap(limit -> response.header(limit + "-Reset").stream())
                .filter(millis -> millis.matches("\\d{1,15}"))
                .map(millis -> Duration.ofMillis(Long.parseLong(millis) - clock.millis()))
                .max(Comparator.naturalOrder())
                .filter(wait -> wait.toMillis() > 0 && wait.compareTo(LONGEST_BELIEVABLE_RESET) <= 0);
    }

    /** Linear gives an error's kind as a {@code code}, or in lower case with spaces as a {@code type}. */
    private static boolean says(GraphQl.Result result, String code) {
        return result.errors().stream()
                .map(error -> error.path("extensions"))
                .flatMap(extensions -> Stream.of(extensions.path("code"), extensions.path("type")))
                .anyMatch(kind -> kind.asText().replace(' ', '_').equalsIgnoreCase(code));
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
