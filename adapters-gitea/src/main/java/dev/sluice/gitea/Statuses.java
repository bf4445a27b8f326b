package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Check;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A commit's statuses, which is how every CI reports to Gitea, its own Actions included. */
record Statuses(GiteaApi api) {
    List<Check> checks(String commit) {
        return newest(commit).stream()
                .map(status -> new Check(name(status), state(status)))
                .sorted(Comparator.comparing(Check::name))
                .toList();
    }

    /** A status holds only a description and a link. */
    Map<String, String> failingOutput(String commit) {
        Map<String, String> output = new TreeMap<>();
        newest(commit).stream()
                .filter(status -> state(status) == Check.State.FAILED)
                .forEach(status -> output.put(
                        name(status),
                        (status.path("description").asText("") + "\n"
                                        + status.path("target_url").asText(""))
                                .strip()));
        return output;
    }

    private List<JsonNode> newest(String commit) {
        return api.list("commits/" + GiteaApi.escape(commit) + "/status", "statuses");
    }

    private static String name(JsonNode status) {
        return status.path("context").asText();
    }

    /** Gitea's protection takes a warning for a failure too. */
    private static Check.State state(JsonNode status) {
        return switch (status.path("status").asText()) {
            case "success" -> Check.State.PASSED;
            case "skipped" -> Check.State.SKIPPED;
            case "failure", "error", "warning" -> Check.State.FAILED;
            default -> Check.State.PENDING;
        };
    }
}
