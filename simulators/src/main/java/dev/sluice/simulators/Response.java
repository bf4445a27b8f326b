package dev.sluice.simulators;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** What a simulator answers. */
public record Response(int status, Map<String, String> headers, String body, Charset charset) {
    public Response(int status, Map<String, String> headers, String body) {
        this(status, headers, body, StandardCharsets.UTF_8);
    }

    /** A file. Latin-1 has a character for each byte, so any content arrives as it is. */
    public static Response bytes(int status, byte[] content) {
        return new Response(
                status,
                Map.of("Content-Type", "application/octet-stream"),
                new String(content, StandardCharsets.ISO_8859_1),
                StandardCharsets.ISO_8859_1);
    }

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
        return new Response(status, Map.copyOf(all), body, charset);
    }
}
