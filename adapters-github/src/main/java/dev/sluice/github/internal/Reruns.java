package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Response;
import java.util.Map;

/** Runs failed checks again, as far as the token may. A commit status has no way to be run again. */
public record Reruns(GitHubGraph graph, Rest rest, Rollups rollups) {

    /** A former head is left alone, because its rerun could cancel the run for the present one. */
    public void rerun(long number, String head) {
        JsonNode pull = graph.send("Standing", Map.of("number", number)).at("/repository/pullRequest");
        if (pull.path("state").asText().equals("OPEN")
                && pull.path("headRefOid").asText().equals(head)) {
            rollups.of(head).failedSuites().forEach(this::restart);
        }
    }

    private void restart(Suite suite) {
        Response response = rest.direct("POST", path(suite), null);
        if (response.ok() || Failures.reason(response).contains("already running")) {
            rollups.restarted(suite);
        } else if (!Failures.isRefusal(response)) {
            throw Failures.of(response);
        }
    }

    private static String path(Suite suite) {
        JsonNode run = suite.node().at("/workflowRun/databaseId");
        if (!run.isNumber()) {
            return "/check-suites/" + suite.id() + "/rerequest";
        }
        return "/actions/runs/" + run.asLong() + (suite.failedRuns().isEmpty() ? "/rerun" : "/rerun-failed-jobs");
    }
}
