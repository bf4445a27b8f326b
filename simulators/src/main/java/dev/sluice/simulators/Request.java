package dev.sluice.simulators;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A request that a simulator received. Header names are in lower case. */
public record Request(String method, URI uri, Map<String, String> headers, String body) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Pattern MUTATION = Pattern.compile("\\s*mutation\\b");

    /** Matches GraphQL requests whose document holds this text, such as an operation's or a field's name. */
    public static Predicate<Request> graphQl(String text) {
        return request -> request.document().contains(text);
    }

    /** Matches requests by method and by a regular expression for the whole path. */
    public static Predicate<Request> rest(String method, String path) {
        return request -> request.method().equals(method) && request.path().matches(path);
    }

    /** The path, decoded. */
    public String path() {
        return uri.getPath();
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
    }

    /** A parameter of the query string, decoded. */
    public Optional<String> parameter(String name) {
        return Arrays.stream(Objects.requireNonNullElse(uri.getRawQuery(), "").split("&"))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
                .findFirst();
    }

    public JsonNode json() {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isGraphQl() {
        return path().endsWith("/graphql");
    }

    /** Whether it is a mutation, or a REST call other than GET. */
    public boolean isWrite() {
        return isGraphQl() ? MUTATION.matcher(document()).lookingAt() : !method.equals("GET");
    }

    /** The GraphQL document, or nothing for a REST call. */
    public String document() {
        return isGraphQl() ? json().path("query").asText() : "";
    }
}
