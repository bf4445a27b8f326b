package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the data out of Linear's replies, and turns their errors into the failures that the engine tells apart. */
record Replies(Http http, Clock clock) {
    private static final Duration LONGEST_BELIEVABLE_RESET = Duration.ofMinutes(5);
    private static final List<String> RATE_LIMITS = List.of("Requests", "Complexity", "Endpoint-Requests");
    private static final Set<String> REFUSALS =
            Set.of("INPUT_ERROR", "INVALID_INPUT", "FORBIDDEN", "USAGE_LIMIT_EXCEEDED", "FEATURE_NOT_ACCESSIBLE");

    private static final Pattern TOO_MUCH = Pattern.compile("(?i)too complex|time-?out|timed out");

    JsonNode payload(GraphQl.Result result) {
        return data(result)
                .valueStream()
                .filter(payload -> payload.path("success").asBoolean())
                .findFirst()
                .orElseThrow(() -> http.failure(Kind.REJECTED, "declined a change and gave no reason"));
    }

    JsonNode data(GraphQl.Result result) {
        if (result.ok()) {
            return result.data();
        }
        Response response = result.response();
        if (response.status() == 429 || says(result, "RATELIMITED")) {
            throw response.rateLimited(response.retryAfter().or(() -> untilReset(response)));
        }
        if (refusesToken(result)) {
            throw http.failure(
                    Kind.UNAUTHORIZED,
                    "refused the token. Set board.token to an API key with read and write access. " + describe(result));
        }
        throw result.errors().isEmpty() ? notGraphQl(response) : refusal(result);
    }

    /** Whether the error is about the token or its quota, and so says nothing of this query. */
    static boolean concernsEveryCall(GraphQl.Result result) {
        return says(result, "RATELIMITED") || refusesToken(result);
    }

    /** A gateway answers 502 or 504 when it gives up on a slow query. */
    static boolean mayBeTooMuch(GraphQl.Result result) {
        int status = result.response().status();
        return status == 502
                || status == 504
                || TOO_MUCH.matcher(describe(result)).find();
    }

    /** Linear's {@code message} may name only a kind of error, and leave the reason to the one meant for people. */
    static String describe(JsonNode error) {
        String message = error.path("message").asText();
        String reason = error.at("/extensions/userPresentableMessage").asText("");
        if (message.contains(reason)) {
            return message;
        }
        return reason.contains(message) ? reason : message + ": " + reason;
    }

    private static String describe(GraphQl.Result result) {
        return result.errors().stream().map(Replies::describe).distinct().collect(Collectors.joining("; "));
    }

    private static boolean refusesToken(GraphQl.Result result) {
        boolean lacksScope = says(result, "FORBIDDEN") && describe(result).contains("scope");
        return result.response().status() == 401 || says(result, "AUTHENTICATION_ERROR") || lacksScope;
    }

    private ServiceException refusal(GraphQl.Result result) {
        boolean ours = result.response().status() == 400 || REFUSALS.stream().anyMatch(code -> says(result, code));
        return ours
                ? http.failure(Kind.REJECTED, "refused the call: " + describe(result))
                : result.response().unclear("failed: " + describe(result));
    }

    private ServiceException notGraphQl(Response response) {
        if (response.ok()) {
            return response.unclear("answered with something other than GraphQL");
        }
        // A wrong address is no reason to give up a write.
        return response.status() == 404 || response.status() < 400
                ? http.failure(Kind.UNAVAILABLE, "answered " + response.status() + ". Check board.endpoint.")
                : response.failure();
    }

    /** Linear may name a reset an hour ahead though it refills continuously, so only a near one is believed. */
    private Optional<Duration> untilReset(Response response) {
        return RATE_LIMITS.stream()
                .map(limit -> "X-RateLimit-" + limit)
                .filter(limit -> response.header(limit + "-Remaining").equals(Optional.of("0")))
                .flatMap(limit -> response.header(limit + "-Reset").stream())
                .filter(millis -> millis.matches("\\d{1,15}"))
                .map(millis -> Duration.ofMillis(Long.parseLong(millis) - clock.millis()))
                .max(Comparator.naturalOrder())
                .filter(wait -> wait.toMillis() > 0 && wait.compareTo(LONGEST_BELIEVABLE_RESET) <= 0);
    }

    /** Linear gives an error's kind as a {@code code}, or in lower case with spaces as a {@code type}. */
    private static boolean says(GraphQl.Result result, String code) {
        return result.errors().stream()
                .map(error -> error.path("extensions"))
                .flatMap(extensions -> Stream.of(extensions.path("code"), extensions.path("type")))
                .anyMatch(kind -> kind.asText().replace(' ', '_').equalsIgnoreCase(code));
    }
}
