package dev.sluice.simulators.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.simulators.Response;
import java.util.Map;

/** A reply as a stream of server-sent events, which all the APIs use. */
final class Events {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final StringBuilder stream = new StringBuilder();

    static String json(Object value) {
        return JSON.valueToTree(value).toString();
    }

    static JsonNode firstValueIn(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** An object that fits the schema, with these members. */
    static ObjectNode fitting(JsonNode schema, Map<String, ?> members) {
        ObjectNode answer = JSON.createObjectNode();
        schema.path("properties").forEachEntry((name, property) -> {
            if (property.path("type").asText().equals("array")) {
                answer.putArray(name);
            } else {
                answer.put(name, property.at("/enum/0").asText("The scripted model's words."));
            }
        });
        return answer.setAll(JSON.<ObjectNode>valueToTree(members));
    }

    Events add(String type, Map<String, ?> members) {
        ObjectNode event = JSON.<ObjectNode>valueToTree(members).put("type", type);
        stream.append("event: ").append(type).append("\ndata: ").append(event).append("\n\n");
        return this;
    }

    /** An event without a type. */
    Events add(Map<String, ?> members) {
        stream.append("data: ").append(json(members)).append("\n\n");
        return this;
    }

    Response response() {
        return new Response(200, Map.of("Content-Type", "text/event-stream"), stream.toString());
    }
}
