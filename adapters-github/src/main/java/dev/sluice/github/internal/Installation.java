package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.adapters.internal.Settings;
import dev.sluice.adapters.internal.Text;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** The calls that an app makes as itself, about its installation on the repository. None fails as {@code REJECTED}. */
final class Installation {
    private static final Duration LONGEST_LIFE = Duration.ofHours(1);
    private static final Pattern ABOUT_TIME = Pattern.compile("claim \\('(exp|iat)'\\)");

    /** An installation's token, with its times on this machine's clock. */
    record Token(String value, JsonNode permissions, Instant issued, Instant expires) {
        @Override
        public String toString() {
            return "a token that expires at " + expires;
        }
    }

    private final Account account;
    private final Http http;
    private final AppKey key;
    private final Clock clock;

    /** How far GitHub's clock was ahead of this machine's when it last objected. */
    private Duration skew = Duration.ZERO;

    Installation(Account account, Http http, AppKey key, Clock clock) {
        this.account = account;
        this.http = http;
        this.key = key;
        this.clock = clock;
    }

    /** Its id changes when the app is installed anew or the repository is transferred, so it is never kept. */
    JsonNode find() {
        return ask("GET", "/repos/" + account.repository() + "/installation").json();
    }

    /** A token for all that the installation may reach, since submodules and blockers lie in other repositories. */
    Token issueToken(JsonNode installation) {
        Instant asked = clock.instant();
        Response response =
                ask("POST", "/app/installations/" + installation.path("id").asLong() + "/access_tokens");
        JsonNode reply = response.json();
        String value = reply.path("token").asText("");
        if (Settings.faultInToken(value).isPresent()) {
            throw response.unclear("gave the app no token");
        }
        try {
            Instant stated = GitHubGraph.instant(reply.path("expires_at")).minus(skew);
            return new Token(
                    value,
                    reply.path("permissions"),
                    asked,
                    Collections.min(List.of(stated, asked.plus(LONGEST_LIFE))));
        } catch (DateTimeParseException e) {
            throw response.unclear("didn't say when the app's token expires");
        }
    }

    private Response ask(String method, String path) {
        Response response = send(method, path);
        if (response.status() == 401 && isAboutTime(response)) {
            Failures.date(response).ifPresent(now -> skew = Duration.between(clock.instant(), now));
            response = send(method, path);
        }
        if (!response.ok()) {
            throw failure(response);
        }
        return response;
    }

    /** A token that nobody received does no harm, so neither call counts as a write. */
    private Response send(String method, String path) {
        String jwt = key.jwt(clock.instant().plus(skew));
        return Api.presenting(http, jwt)
                .send(new Call(method, URI.create(account.endpoint() + path), false, null, Api.REST_HEADERS));
    }

    private static boolean isAboutTime(Response response) {
        return ABOUT_TIME.matcher(Failures.reason(response)).find();
    }

    private ServiceException failure(Response response) {
        ServiceException usual = Failures.of(response);
        if (usual.kind() != Kind.UNAUTHORIZED && usual.kind() != Kind.REJECTED) {
            return usual;
        }
        String advice = switch (response.status()) {
            case 401 ->
                isAboutTime(response)
                        ? "Set this machine's clock."
                        : "Check the app's id, and that the private key is one of that app's.";
            case 404 -> "Check the app's id and the repository's name, and install the app on that repository.";
            default -> "Check the endpoint, and that the app's installation isn't suspended.";
        };
        return response.failure(
                Kind.UNAUTHORIZED,
                "gives the app " + key.id() + " no token for " + account.repository() + " ("
                        + Text.cut(Failures.reason(response), 200, "…") + "). " + advice);
    }
}
