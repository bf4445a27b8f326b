package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.kohsuke.github.GHException;
import org.kohsuke.github.GHRepository;
import org.kohsuke.github.GitHubAbuseLimitHandler;
import org.kohsuke.github.GitHubBuilder;
import org.kohsuke.github.GitHubRateLimitHandler;
import org.kohsuke.github.connector.GitHubConnectorRequest;
import org.kohsuke.github.connector.GitHubConnectorResponse;

/** The repository's REST API, through github-api, on a connector that times out and never retries or sleeps. */
public final class Rest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Api api;
    private @Nullable GHRepository repository;

    public Rest(Api api) {
        this.api = api;
    }

    interface Action<T> {
        T on(GHRepository repository) throws IOException;
    }

    <T> T call(Action<T> action) {
        return callUnless(refusal -> false, action).orElseThrow();
    }

    /** Empty if GitHub refuses in a way that the caller expects. */
    <T> Optional<T> callUnless(Predicate<Refusal> expected, Action<T> action) {
        try {
            return Optional.of(action.on(repository()));
        } catch (Refusal refusal) {
            if (expected.test(refusal)) {
                return Optional.empty();
            }
            throw refusal.failure();
        } catch (IOException | GHException e) {
            throw api.anonymous().failure(Kind.TIMED_OUT, "gave a reply that couldn't be read: " + e.getMessage());
        }
    }

    /** Calls a path below the repository that github-api has no method for. A redirect to a download is returned. */
    Response direct(String method, String path, @Nullable Object body) {
        return api.rest(method, "/repos/" + call(GHRepository::getFullName) + path, body);
    }

    private GHRepository repository() throws IOException {
        if (repository == null) {
            Account account = api.account();
            try {
                repository = new GitHubBuilder()
                        .withEndpoint(account.endpoint().toString())
                        .withConnector(this::send)
                        .withRateLimitHandler(GitHubRateLimitHandler.FAIL)
                        .withAbuseLimitHandler(GitHubAbuseLimitHandler.FAIL)
                        .build()
                        .getRepository(account.repository());
            } catch (Refusal refusal) {
                throw refusal.status() == 404
                        ? GitHubGraph.invisible(api.anonymous(), "the repository " + account.repository())
                        : refusal.failure();
            }
        }
        return repository;
    }

    private GitHubConnectorResponse send(GitHubConnectorRequest request) throws IOException {
        Map<String, String> headers = new HashMap<>();
        request.allHeaders().forEach((name, values) -> headers.put(name, String.join(", ", values)));
        headers.remove("Accept-Encoding");
        JsonNode body = request.hasBody() ? JSON.readTree(request.body()) : null;
        URI uri = URI.create(request.url().toString());
        Response response =
                api.send(new Call(request.method(), uri, !request.method().equals("GET"), body, headers));
        if (!response.ok()) {
            throw new Refusal(response);
        }
        return new Reply(request, response);
    }

    private static final class Reply extends GitHubConnectorResponse.ByteArrayResponse {
        private final String text;

        Reply(GitHubConnectorRequest request, Response response) {
            super(request, response.status(), headersToFollow(response));
            text = response.text();
        }

        @Override
        protected InputStream rawBodyStream() {
            return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
        }

        private static Map<String, List<String>> headersToFollow(Response response) {
            return response.header("Link")
                    .map(link -> Map.of("Link", List.of(link)))
                    .orElse(Map.of());
        }
    }
}
