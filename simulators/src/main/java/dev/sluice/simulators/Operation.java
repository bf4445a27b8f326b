package dev.sluice.simulators;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** A GraphQL document with the variables that it was sent with. */
public record Operation(String document, Map<String, Object> variables) {
    public static Operation of(Request request) {
        JsonNode variables = request.json().path("variables");
        return new Operation(
                request.document(),
                variables.isObject() ? Request.JSON.convertValue(variables, new TypeReference<>() {}) : Map.of());
    }
}
