package dev.sluice.github.internal;

import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.GitCredentials;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls GitHub with the login's token.
 *
 * @param anonymous a client that presents no token
 */
public record Api(Account account, Http anonymous, Login login) {
    static final Map<String, String> REST_HEADERS =
            Map.of("Accept", "application/vnd.github+json", "X-GitHub-Api-Version", "2022-11-28");

    /**
     * Makes no call.
     *
     * @throws IllegalArgumentException unless there is either a well-formed token or an app
     */
    public static Api of(
            Account account, String token, @Nullable AppKey app, AppNeeds needs, Duration timeout, Clock clock) {
        if (token.isBlank() == (app == null)) {
            throw new IllegalArgumentException(
                    app == null
                            ? "the GitHub token is missing: give a token or an app"
                            : "GitHub takes a token or an app, not both");
        }
        // GitHub redirects from a renamed repository's old address.
        Http http = Http.to("GitHub").secret(token.strip()).timeout(timeout).followingMoves();
        return new Api(
                account, http, app == null ? new TokenLogin(token) : new AppLogin(account, http, app, needs, clock));
    }

    static Http presenting(Http http, String token) {
        return http.secret(token).header("Authorization", "Bearer " + token);
    }

    /** A client for use at once, since its token may expire. */
    Http withToken() {
        return presenting(anonymous, login.token());
    }

    Response send(Call call) {
        return renewing(http -> http.send(call), Function.identity());
    }

    /** Calls a path below the root of the REST API. */
    Response rest(String method, String path, @Nullable Object body) {
        return send(new Call(method, URI.create(account.endpoint() + path), !method.equals("GET"), body, REST_HEADERS));
    }

    GraphQl.Result graphQl(String document, Map<String, ?> variables) {
        return renewing(
                http -> new GraphQl(http, account.graphQl()).send(document, variables), GraphQl.Result::response);
    }

    public GitCredentials gitCredentials() {
        return new GitCredentials(account.gitHost(), "x-access-token", login.tokenForGit());
    }

    public String quota() {
        return "github:" + account.endpoint().getAuthority() + ":" + login.quota();
    }

    public Set<String> secretsWith(@Nullable String webhookSecret) {
        return Stream.concat(login.secrets().stream(), Stream.ofNullable(webhookSecret))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** A call that got a 401 had no effect, so even a write may be sent again. */
    private <T> T renewing(Function<Http, T> call, Function<T, Response> response) {
        for (int attempt = 1; ; attempt++) {
            String token = login.token();
            T result = call.apply(presenting(anonymous, token));
            if (response.apply(result).status() != 401 || !login.replaces(token) || attempt == 2) {
                return result;
            }
        }
    }
}
