package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.adapters.internal.Text;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** GitHub's GraphQL API. A query that declares {@code $owner} and {@code $name} gets the repository's. */
public final class GitHubGraph {
    private final Account account;
    private final Api api;
    private volatile @Nullable Boolean isPrivate;
    private volatile String currentName;
    private volatile String id = "";

    public GitHubGraph(Api api) {
        this.api = api;
        account = api.account();
        currentName = account.repository();
    }

    /** The data of a reply that has no errors, to the operation of this name. */
    JsonNode send(String operation, Map<String, ?> variables) {
        return partial(operation, variables).whole(error -> false);
    }

    /** A reply that may have errors beside its data. One that spoils the whole call is thrown. */
    Reply partial(String operation, Map<String, ?> variables) {
        return check(attempt(Document.named(operation), variables));
    }

    GraphQl.Result attempt(Document document, Map<String, ?> variables) {
        Map<String, String> repository = Map.of("owner", account.owner(), "name", account.name());
        String text = document.text();
        return api.graphQl(text, text.contains("$name:") ? GraphQl.with(variables, repository) : variables);
    }

    Reply check(GraphQl.Result result) {
        Response response = result.response();
        if (!response.ok()) {
            throw Failures.of(response);
        }
        for (JsonNode error : result.errors()) {
            if (isNotFound(error) && path(error).equals("/repository")) {
                throw invisible("the repository " + account.repository());
            }
            if (Failures.isRateLimit(error) || !result.data().isObject() || !error.has("path")) {
                throw Failures.of(response, error);
            }
        }
        if (!result.data().isObject()) {
            throw response.unclear("answered without data");
        }
        if (result.data().at("/repository/isPrivate").isBoolean()) {
            isPrivate = result.data().at("/repository/isPrivate").asBoolean();
        }
        currentName = result.data().at("/repository/nameWithOwner").asText(currentName);
        id = result.data().at("/repository/id").asText(id);
        return new Reply(response, result.data(), result.errors());
    }

    /** Every poll notes this in passing, so it seldom costs a call. */
    public boolean isPublic() {
        if (isPrivate == null) {
            send("Visibility", Map.of());
        }
        return !Boolean.TRUE.equals(isPrivate);
    }

    /** The repository's owner as of the latest poll, which a transfer changes. */
    String owner() {
        return currentName.substring(0, currentName.indexOf('/'));
    }

    /** Whether this is the repository's {@code owner/name}, as configured or as it is now. */
    boolean isNamed(String name) {
        return name.equalsIgnoreCase(currentName) || name.equalsIgnoreCase(account.repository());
    }

    /** Whether a delivery's repository may be this one, which can have been renamed. Makes no call. */
    boolean mayBe(JsonNode repository) {
        String name = repository.path("full_name").asText(currentName);
        return name.equalsIgnoreCase(currentName)
                || (!id.isEmpty() && repository.path("node_id").asText().equals(id));
    }

    /** All of a connection's nodes. Pages after the one given are asked for by cursor. */
    static List<JsonNode> nodes(JsonNode connection, Function<String, JsonNode> pageAfter) {
        List<JsonNode> nodes = new ArrayList<>();
        JsonNode page = connection;
        page.path("nodes").forEach(nodes::add);
        while (hasMore(page)) {
            page = pageAfter.apply(page.at("/pageInfo/endCursor").asText());
            if (!page.path("nodes").isArray()) {
                throw new ServiceException(Kind.UNAVAILABLE, "GitHub lost a list while it was being read");
            }
            page.path("nodes").forEach(nodes::add);
        }
        return nodes;
    }

    /** All the nodes of one of an object's connections. The named query reads the later pages, by id and cursor. */
    List<JsonNode> nodes(JsonNode owner, String field, String query) {
        String ownerId = owner.path("id").asText();
        return nodes(
                owner.path(field),
                after -> send(query, Map.of("id", ownerId, "after", after)).at("/node/" + field));
    }

    /** All the nodes of the connection that the named query returns at a JSON pointer. */
    List<JsonNode> all(String query, Map<String, ?> variables, String at) {
        return nodes(
                send(query, variables).at(at),
                after -> send(query, GraphQl.with(variables, Map.of("after", after)))
                        .at(at));
    }

    static boolean hasMore(JsonNode connection) {
        return connection.at("/pageInfo/hasNextPage").asBoolean();
    }

    static boolean isNotFound(JsonNode error) {
        return error.path("type").asText().equals("NOT_FOUND");
    }

    /** Where in the data an error lies, as a JSON pointer. */
    static String path(JsonNode error) {
        return error.path("path").valueStream().map(step -> "/" + step.asText()).collect(Collectors.joining());
    }

    static String cardProblem(JsonNode error) {
        return "GitHub couldn't show the card: "
                + Text.cut(error.path("message").asText(), 300, "…");
    }

    static Instant instant(JsonNode value) {
        return Instant.parse(value.asText());
    }

    ServiceException invisible(String what) {
        return invisible(api.anonymous(), what);
    }

    /** GitHub hides what a token may not see, so this is mended like a bad token, and must not pass for a deletion. */
    static ServiceException invisible(Http http, String what) {
        return http.failure(
                Kind.UNAUTHORIZED, "can't find " + what + ". Check the name, and that the token has access to it.");
    }

    record Reply(Response response, JsonNode data, List<JsonNode> errors) {
        /** The first error at or below a JSON pointer that isn't harmless. */
        Optional<JsonNode> errorWithin(String part, Predicate<JsonNode> harmless) {
            return errors.stream()
                    .filter(error -> (path(error) + "/").startsWith(part + "/") && !harmless.test(error))
                    .findFirst();
        }

        /** The data, unless there is an error that isn't harmless. */
        JsonNode whole(Predicate<JsonNode> harmless) {
            for (JsonNode error : errors) {
                if (!harmless.test(error)) {
                    throw Failures.of(response, error);
                }
            }
            return data;
        }
    }
}
