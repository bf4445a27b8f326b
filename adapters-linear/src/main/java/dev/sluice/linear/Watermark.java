package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Signatures;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How far polling has got, in Linear's own time, so that this machine's clock doesn't matter.
 *
 * @param newest the latest change seen
 * @param digest of the latest few changes. While it holds, nothing has happened, however many changes the overlap covers.
 */
record Watermark(String scope, Instant newest, String digest) {
    /** A change can become visible after one that was made later, so each poll looks back this far. */
    private static final Duration OVERLAP = Duration.ofMinutes(2);

    private static final Pattern CURSOR = Pattern.compile("linear2 (\\w+) (\\d{1,15}) (\\w+)");

    static Watermark start(Scope scope) {
        return new Watermark(scope.fingerprint(), Instant.EPOCH.plus(OVERLAP), "none");
    }

    /** Empty if the cursor came from another board, team or label, or from a version whose cards held less. */
    static Optional<Watermark> parse(String cursor, Scope scope) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches() || !parts.group(1).equals(scope.fingerprint())) {
            return Optional.empty();
        }
        Instant newest = Instant.ofEpochMilli(Long.parseLong(parts.group(2)));
        return Optional.of(new Watermark(parts.group(1), newest, parts.group(3)));
    }

    Instant since() {
        return newest.minus(OVERLAP);
    }

    /** The watermark once the most recently changed issues and the newest comments have been seen. It never goes back. */
    Watermark after(List<JsonNode> issues, List<JsonNode> comments) {
        List<JsonNode> latest =
                Stream.concat(issues.stream(), comments.stream()).toList();
        Instant reached = Stream.concat(Stream.of(newest), latest.stream().map(Watermark::time))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        String changes = latest.stream()
                .filter(change -> !time(change).isBefore(reached.minus(OVERLAP)))
                .map(change -> change.path("id").asText() + time(change) + change.path("archivedAt"))
                .sorted()
                .collect(Collectors.joining(" ", "[", "]"));
        return new Watermark(scope, reached, Signatures.fingerprint(changes));
    }

    String cursor() {
        return "linear2 " + scope + " " + newest.toEpochMilli() + " " + digest;
    }

    /** A comment is asked only when it was made, since an edit changes no card. */
    private static Instant time(JsonNode change) {
        return Instant.parse(
                change.path(change.has("updatedAt") ? "updatedAt" : "createdAt").asText());
    }
}
