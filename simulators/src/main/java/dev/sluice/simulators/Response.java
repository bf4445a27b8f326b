package dev.sluice.simulators;

import java.util.HashMap;
import java.util.Map;

/** What a simulator answers. */
public record Response(int status, Map<String, String> headers, String body) {
    /** A reply with anything that Jackson writes as JSON, such as a map. */
    public static Response json(int status, Object value) {
        return new Response(
                status,
                Map.of("Content-Type", "application/json; charset=utf-8"),
                Request.JSON.valueToTree(value).toString());
    }

    public static Response text(int status, String text) {
        return new Response(status, Map.of("Content-Type", "text/plain; charset=utf-8"), text);
    }

    public static Response empty(int status) {
        return new Response(status, Map.of(), "");
    }

    public Response header(String name, Object value) {
        var all = new HashMap<>(headers);
        all.put(name, value.toString());
        return new Response(status, Map.copyOf(all), body);
    }
}
