package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What GitHub's refusals mean to Sluice. */
final class Failures {
    private static final Pattern THROTTLED = Pattern.compile("(?i)rate limit|abuse detection|submitted too quickly");
    private static final Pattern NO_ACCESS =
            Pattern.compile("(?i)not accessible|SAML|scope|token|suspended|IP allow list|must have .*(access|rights)");
    private static final String ADVICE = " Check the token and its permissions.";
    private static final Pattern WITHIN_CHECKS = Pattern.compile(".*/(statusCheckRollup|checkSuites)(/.*)?");
    private static final Pattern GAVE_UP =
            Pattern.compile("(?i)resource.limits|node.limit|time.?out|timed.?out|respond to your request in time");

    static final String CHECKS_ADVICE =
            " A fine-grained token can't be given that right: use a classic token with the repo"
                    + " scope. An app needs to read Checks, Commit statuses and Actions.";

    private Failures() {}

    /** For a status of 300 or more. */
    static ServiceException of(Response response) {
        int status = response.status();
        String reason = reason(response);
        boolean throttled = response.retryAfter().isPresent() || quotaSpent(response);
        if (status == 429
                || (status == 403 && throttled)
                || (status < 500 && THROTTLED.matcher(reason).find())) {
            return rateLimited(response);
        }
        if (status == 401 || (status == 403 && NO_ACCESS.matcher(reason).find())) {
            return response.failure(Kind.UNAUTHORIZED, "refused the token (" + reason + ")." + ADVICE);
        }
        if (status == 408 || status >= 500) {
            return response.failure();
        }
        if (status < 400) {
            return response.failure(
                    Kind.REJECTED,
                    "answered " + status + " with a redirect that isn't safe to follow. Check the endpoint.");
        }
        // Another merge got in first, which is no fault of this one.
        Kind kind = reason.startsWith("Base branch was modified") ? Kind.UNAVAILABLE : Kind.REJECTED;
        return response.failure(kind, "answered " + status + ": " + reason);
    }

    /** For one of a GraphQL reply's errors. */
    static ServiceException of(Response response, JsonNode error) {
        String message = error.path("message").asText();
        if (isRateLimit(error)) {
            return rateLimited(response);
        }
        if (isForbidden(error) && WITHIN_CHECKS.matcher(GitHubGraph.path(error)).matches()) {
            return response.failure(
                    Kind.UNAUTHORIZED, "won't let the token read checks (" + message + ")." + CHECKS_ADVICE);
        }
        if (isForbidden(error)) {
            return response.failure(Kind.UNAUTHORIZED, "refused the token (" + message + ")." + ADVICE);
        }
        // The queue takes nothing until GitHub has tried the merge.
        if (message.contains("mergeability check has not yet completed")) {
            return response.failure(Kind.UNAVAILABLE, "isn't ready: " + message);
        }
        return switch (error.path("type").asText()) {
            case "NOT_FOUND", "UNPROCESSABLE", "VALIDATION" -> response.failure(Kind.REJECTED, "refused: " + message);
            default ->
                error.at("/extensions/code").isTextual()
                        ? response.failure(Kind.REJECTED, "doesn't know this query, and may be too old: " + message)
                        : response.unclear("failed: " + message);
        };
    }

    /** Whether GitHub knows the token and won't do this one thing, as opposed to being down or wanting a pause. */
    static boolean isRefusal(Response response) {
        return response.status() / 100 == 4
                && !Set.of(401, 408).contains(response.status())
                && of(response).kind() != Kind.RATE_LIMITED;
    }

    /** Whether GitHub gave up on a query for its size. It does so after ten seconds, in any of these ways. */
    static boolean isTooHeavy(GraphQl.Result result) {
        Response response = result.response();
        if (!response.ok()) {
            return Set.of(502, 504).contains(response.status());
        }
        return response.text().isBlank()
                || result.errors().stream().anyMatch(error -> {
                    String text = error.path("type").asText() + " "
                            + error.path("message").asText();
                    return GAVE_UP.matcher(text).find()
                            || (!error.has("path") && text.contains("while executing your query"));
                });
    }

    /** Whether the error is about the token's rights, which only a person can mend. */
    static boolean isForbidden(JsonNode error) {
        return Set.of("FORBIDDEN", "INSUFFICIENT_SCOPES")
                .contains(error.path("type").asText());
    }

    static boolean isRateLimit(JsonNode error) {
        return error.path("type").asText().startsWith("RATE_LIMIT")
                || THROTTLED.matcher(error.path("message").asText()).find();
    }

    /** The message and each error's detail, which is a string, a message, or just a field and a code. */
    static String reason(Response response) {
        JsonNode body = response.jsonOrMissing();
        Stream<String> details = body.path("errors")
                .valueStream()
                .map(error -> error.isTextual()
                        ? error.asText()
                        : error.path("message")
                                .asText(error.path("field").asText() + " is "
                                        + error.path("code").asText()));
        return Stream.concat(Stream.of(body.path("message").asText(response.text())), details)
                .collect(Collectors.joining(": "));
    }

    private static ServiceException rateLimited(Response response) {
        return response.rateLimited(response.retryAfter().or(() -> untilReset(response)));
    }

    /** Counted on GitHub's clock, since this machine's may be off. */
    private static Optional<Duration> untilReset(Response response) {
        Instant now = date(response).orElseGet(Instant::now);
        return response.header("X-RateLimit-Reset")
                .filter(seconds -> quotaSpent(response) && seconds.matches("\\d{1,12}"))
                .map(seconds -> Duration.ofSeconds(Math.max(0, Long.parseLong(seconds) - now.getEpochSecond()) + 1));
    }

    /** The time on GitHub's clock. */
    static Optional<Instant> date(Response response) {
        return response.header("Date")
                .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                        .toInstant());
    }

    private static boolean quotaSpent(Response response) {
        return response.header("X-RateLimit-Remaining").equals(Optional.of("0"));
    }
}
