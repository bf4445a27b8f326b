package dev.sluice.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.adapters.internal.Servers;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Calls Gitea's REST API, and tells what its failures mean. A path is within the repository, unless it begins with a slash. */
final class GiteaApi {
    /** The most that Gitea gives by default. A server may give fewer. */
    private static final int PAGE = 50;

    private final Account account;
    private final Http http;

    private Duration clockAhead = Duration.ZERO;
    private volatile long repositoryId = -1;

    GiteaApi(Account account, Duration timeout) {
        this.account = account;
        this.http = Http.to("Gitea")
                .secret(account.token())
                .header("Authorization", "token " + account.token())
                .timeout(timeout)
                .followingMoves();
    }

    Account account() {
        return account;
    }

    /** The time on Gitea's clock, as of its last reply, and at most a second or so early. */
    Instant now() {
        return Instant.now().plus(clockAhead);
    }

    JsonNode repository() {
        Response response = exchange(Call.get(address("")));
        if (response.status() == 404) {
            throw response.failure(
                    Kind.UNAUTHORIZED,
                    "shows no repository " + account + ". Check the endpoint, the name, and the token's access to it.");
        }
        JsonNode repository = requireSuccess(response).json();
        learnId(repository);
        return repository;
    }

    /** Notes this repository's id, which outlasts its name. */
    void learnId(JsonNode repository) {
        repositoryId = repository.path("id").asLong();
    }

    /** The teams that have access. A person's repository has none. */
    List<JsonNode> teams() {
        Response response = read("teams");
        return response.status() == 405 ? List.of() : items(checked(response), "");
    }

    /** Throws a failure again, unless Gitea is otherwise well, so that it concerns only what was being read. */
    void requireLocal(ServiceException failure) {
        if (failure.kind() != Kind.UNAVAILABLE && failure.kind() != Kind.REJECTED) {
            throw failure;
        }
        repository();
    }

    /** Whether a repository that Gitea describes is this one, which may have been renamed. It answers from memory. */
    boolean isOwn(JsonNode repository) {
        return repository.path("id").asLong() == repositoryId
                || repository.path("full_name").asText().equalsIgnoreCase(account.repository());
    }

    JsonNode get(String path) {
        return checked(read(path)).json();
    }

    /** Empty if it doesn't exist, though the repository does. */
    Optional<JsonNode> find(String path) {
        Response response = read(path);
        return isAbsent(response)
                ? Optional.empty()
                : Optional.of(checked(response).json());
    }

    /** Empty if it doesn't exist, or if the token may not see it. */
    Optional<JsonNode> findIfAllowed(String path) {
        Response response = read(path);
        return isWithheld(response)
                ? Optional.empty()
                : Optional.of(checked(response).json());
    }

    /** A list that comes in one piece. It is empty if its subject doesn't exist. */
    List<JsonNode> whole(String path) {
        Response response = read(path);
        return isAbsent(response) ? List.of() : items(checked(response), "");
    }

    /** Every page of a list. It is empty if its subject doesn't exist. */
    List<JsonNode> list(String path) {
        return pages(path, "", item -> false, this::isAbsent);
    }

    /** The same, for a list that lies in a field of each reply. */
    List<JsonNode> list(String path, String field) {
        return pages(path, "/" + field, item -> false, this::isAbsent);
    }

    /** Every page of a list, or nothing if the token may not see it. */
    List<JsonNode> listIfAllowed(String path) {
        return pages(path, "", item -> false, GiteaApi::isWithheld);
    }

    /** The pages of a list that must exist, up to the one with the {@code last} item that is wanted. */
    List<JsonNode> listUntil(String path, Predicate<JsonNode> last) {
        return pages(path, "", last, response -> false);
    }

    /** Returns the reply, whatever its status. */
    Response attempt(String method, String path, @Nullable Object body) {
        return exchange(Call.write(method, address(path), body));
    }

    Response write(String method, String path, @Nullable Object body) {
        return checked(attempt(method, path, body));
    }

    /** Gitea redirects to its login page where it refuses a file, and to another host where it keeps files in a bucket. */
    byte[] download(String uuid, int limitBytes) {
        return http.download(
                URI.create(account.site() + "/attachments/" + uuid),
                limitBytes,
                target -> target.getScheme().equalsIgnoreCase("https") && !Servers.same(target, account.site()));
    }

    /** A 403 or 404 may be about the token or about the one thing asked for, which only a look at the repository tells. */
    Response checked(Response response) {
        int status = response.status();
        String message =
                response.ok() ? "" : response.jsonOrMissing().path("message").asText("");
        if (status == 404 || (status == 403 && !message.contains("scope"))) {
            boolean mayWrite = repository().at("/permissions/push").asBoolean();
            throw response.failure(
                    status == 404 || mayWrite ? Kind.REJECTED : Kind.UNAUTHORIZED,
                    "answered " + status + ": " + message);
        }
        return requireSuccess(response);
    }

    private static Response requireSuccess(Response response) {
        if (response.status() / 100 == 3) {
            throw response.failure(Kind.UNAUTHORIZED, "redirects to another address. Give that one as the endpoint.");
        }
        return response.orThrow();
    }

    /** A name as part of a path. Gitea takes a branch's slashes as they are. */
    static String escape(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%2F", "/");
    }

    static Instant instant(JsonNode time) {
        return OffsetDateTime.parse(time.asText()).toInstant();
    }

    private List<JsonNode> pages(String path, String pointer, Predicate<JsonNode> last, Predicate<Response> isNone) {
        Map<Long, JsonNode> all = new LinkedHashMap<>();
        long total = 0;
        for (int page = 1; ; page++) {
            Response response = read(path + (path.contains("?") ? "&" : "?") + "limit=" + PAGE + "&page=" + page);
            if (page == 1 && isNone.test(response)) {
                return List.of();
            }
            List<JsonNode> items = items(checked(response), pointer);
            long before = total;
            total = response.header("X-Total-Count").map(Long::parseLong).orElse(Long.MAX_VALUE);
            if (total < before) {
                // The later items have moved up, and one of them may now be on a page that was read already.
                throw response.failure(Kind.UNAVAILABLE, "shortened a list while it was being read");
            }
            int known = all.size();
            items.forEach(item -> all.put(item.path("id").asLong(), item));
            if (all.size() == known || all.size() >= total || items.stream().anyMatch(last)) {
                return List.copyOf(all.values());
            }
        }
    }

    /** Gitea writes some empty lists as null. */
    private static List<JsonNode> items(Response response, String pointer) {
        return response.text().strip().equals("null")
                ? List.of()
                : response.json().at(pointer).valueStream().toList();
    }

    private boolean isAbsent(Response response) {
        if (response.status() != 404) {
            return false;
        }
        repository();
        return true;
    }

    private static boolean isWithheld(Response response) {
        return Set.of(403, 404, 405).contains(response.status());
    }

    private Response read(String path) {
        return exchange(Call.get(address(path)));
    }

    private Response exchange(Call call) {
        Response response = http.send(call);
        response.header("Date")
                .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME))
                .ifPresent(date -> clockAhead = Duration.between(Instant.now(), date.toInstant()));
        return response;
    }

    private URI address(String path) {
        String repository = "/repos/" + account.repository() + (path.isEmpty() ? "" : "/");
        return URI.create(account.site() + "/api/v1" + (path.startsWith("/") ? "" : repository) + path);
    }
}
