package dev.sluice.simulators.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.simulators.GraphQlServer.Refusal;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds GraphQL objects as maps, whose costly or parameterised fields are worked out only when selected. */
final class Graph {
    /** Resolves any field of an object built here. */
    static final DataFetcher<Object> FETCHER = call -> {
        Map<String, ?> source = call.getSource();
        Object value = Objects.requireNonNull(source).get(call.getField().getName());
        return value instanceof Field field ? field.resolve(call) : value;
    };

    static final String NOT_ACCESSIBLE = "Resource not accessible by personal access token";

    private final Map<String, Object> fields = new HashMap<>();

    private Graph() {}

    interface Field {
        @Nullable
        Object resolve(DataFetchingEnvironment call);
    }

    static Graph object(String type) {
        return new Graph().with("__typename", type);
    }

    Graph with(String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }

    Graph lazy(String name, Field field) {
        return with(name, field);
    }

    <T> Graph connection(String name, Collection<T> all, Function<T, ?> node) {
        return lazy(name, call -> page(call, List.copyOf(all), node));
    }

    Map<String, Object> build() {
        return fields;
    }

    static <T> Map<String, Object> page(DataFetchingEnvironment call, List<T> all, Function<T, ?> node) {
        Integer first = call.getArgument("first");
        Integer last = call.getArgument("last");
        int size = first != null ? first : Objects.requireNonNullElse(last, 0);
        if (size < 1 || size > 100) {
            throw refusal("EXCESSIVE_PAGINATION", "A connection needs a `first` or `last` from 1 to 100.");
        }
        String after = call.getArgument("after");
        int start = after == null ? 0 : Integer.parseInt(after.substring("cursor:".length()));
        String before = call.getArgument("before");
        int end = before == null
                ? all.size()
                : Math.min(all.size(), Integer.parseInt(before.substring("cursor:".length())));
        int from = first == null ? Math.max(0, end - size) : Math.min(start, end);
        int to = Math.min(end, from + size);
        return Map.of(
                "nodes", all.subList(from, to).stream().map(node).toList(),
                "pageInfo",
                        Map.of(
                                "hasNextPage",
                                to < all.size(),
                                "hasPreviousPage",
                                from > 0,
                                "startCursor",
                                "cursor:" + from,
                                "endCursor",
                                "cursor:" + to));
    }

    static Map<String, Object> actor(String login) {
        return object(login.endsWith("[bot]") ? "Bot" : "User")
                .with("login", login.replace("[bot]", ""))
                .build();
    }

    static <T> T argument(DataFetchingEnvironment call, String name, Class<T> type) {
        return type.cast(Objects.requireNonNull(call.getArgument(name), name));
    }

    /** A mutation's input. */
    static JsonNode input(DataFetchingEnvironment call) {
        return new ObjectMapper().valueToTree(argument(call, "input", Object.class));
    }

    static Refusal refusal(String type, String message) {
        return new Refusal(message, Map.of("type", type));
    }

    static Refusal forbidden() {
        return refusal("FORBIDDEN", NOT_ACCESSIBLE);
    }

    static Refusal noSuchNode(String id) {
        return refusal("NOT_FOUND", "Could not resolve to a node with the global id of '" + id + "'");
    }
}
