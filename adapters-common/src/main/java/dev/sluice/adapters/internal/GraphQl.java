package dev.sluice.adapters.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Sends GraphQL operations to one endpoint. Each service has its own errors, so reading them is left to the caller. */
public final class GraphQl {
    private final Http http;
    private final URI endpoint;

    public GraphQl(Http http, URI endpoint) {
        this.http = http;
        this.endpoint = endpoint;
    }

    /** Sends a document, which counts as a write if it begins with {@code mutation}. Variables may be null. */
    public Result send(String document, Map<String, ?> variables) {
        var body = Map.of("query", document, "variables", variables);
        boolean writes = document.stripLeading().startsWith("mutation");
        Response response = http.send(writes ? Call.write("POST", endpoint, body) : Call.query(endpoint, body));
        JsonNode json = response.jsonOrMissing();
        return new Result(
                response, json.path("data"), json.path("errors").valueStream().toList());
    }

    /** A new map of both, in which {@code more} wins. */
    public static Map<String, Object> with(Map<String, ?> variables, Map<String, ?> more) {
        Map<String, Object> all = new HashMap<>(variables);
        all.putAll(more);
        return all;
    }

    /** A reply of any status. It may hold data, errors, both or neither. */
    public record Result(Response response, JsonNode data, List<JsonNode> errors) {
        /** Whether it is whole: a 2xx with data and no errors. */
        public boolean ok() {
            return response.ok() && errors.isEmpty() && data.isObject();
        }

        public String messages() {
            return errors.stream()
                    .map(error -> error.path("message").asText())
                    .distinct()
                    .collect(Collectors.joining("; "));
        }
    }
}
