package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what failing checks printed: a run's summary, a status's description, or the end of an Actions job's log. */
public record CheckOutput(Rollups rollups, Rest rest, Http anonymous) {
    private static final int LOG_WINDOW = 256 * 1024;
    private static final int KEPT = 8_000;
    private static final Pattern DECORATION =
            Pattern.compile("(?m)^\\uFEFF?\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z |\\e\\[[\\d;]*[A-Za-z]|\\r");

    public Map<String, String> failing(String commit) {
        Rollup rollup = rollups.withOutput(commit);
        Map<String, String> output = new TreeMap<>(rollup.failingWorkflows());
        rollup.failing().forEach(context -> output.put(Rollup.name(context), end(output(context))));
        return output;
    }

    private String output(JsonNode context) {
        Stream<String> reported = Stream.of("title", "summary", "text", "description", "targetUrl")
                .map(field -> context.path(field).asText(""));
        boolean isJob = Suite.isActions(context.path("checkSuite"));
        return Stream.concat(
                        reported,
                        Stream.of(isJob ? log(context.path("databaseId").asLong()) : ""))
                .filter(text -> !text.isBlank())
                .collect(Collectors.joining("\n"));
    }

    /** A log that has expired, or that the token may not read, doesn't keep the failure from being reported. */
    private String log(long job) {
        Response answer = rest.direct("GET", "/actions/jobs/" + job + "/logs", null);
        if (answer.status() >= 400) {
            ServiceException failure = Failures.of(answer);
            if (answer.status() >= 500 || failure.kind() == ServiceException.Kind.RATE_LIMITED) {
                throw failure;
            }
        }
        return answer.header("Location")
                .flatMap(address -> download(URI.create(address)))
                .map(CheckOutput::upToLastError)
                .orElse("[The job's log couldn't be read.]");
    }

    /** The address is signed and on another host, so it gets no token. That host takes no range counted from the end. */
    private Optional<String> download(URI address) {
        try {
            Response start = range(address, "0-" + (LOG_WINDOW - 1));
            long size = start.header("Content-Range")
                    .filter(range -> range.matches(".*/\\d{1,18}"))
                    .map(range -> Long.parseLong(range.substring(range.indexOf('/') + 1)))
                    .orElse(0L);
            return Optional.of((size > LOG_WINDOW ? range(address, (size - LOG_WINDOW) + "-") : start).text());
        } catch (ServiceException unreachableOrGone) {
            return Optional.empty();
        }
    }

    private Response range(URI address, String bytes) {
        return anonymous
                .send(Call.get(address).header("Range", "bytes=" + bytes))
                .orThrow();
    }

    /** What follows the last error is the runner tidying up. */
    private static String upToLastError(String log) {
        int error = log.lastIndexOf("##[error]");
        int end = error < 0 ? -1 : log.indexOf('\n', error);
        return DECORATION.matcher(end < 0 ? log : log.substring(0, end)).replaceAll("");
    }

    private static String end(String text) {
        int excess = text.codePointCount(0, text.length()) - KEPT;
        return excess <= 0 ? text : "[The beginning is cut.]\n" + text.substring(text.offsetByCodePoints(0, excess));
    }
}
