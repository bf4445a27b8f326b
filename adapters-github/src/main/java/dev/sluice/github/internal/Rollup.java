package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Check;
import dev.sluice.port.Check.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A commit's check runs and commit statuses, reduced to one result for each name. */
final class Rollup {
    private static final List<State> BEST_TO_WORST = List.of(State.SKIPPED, State.PASSED, State.PENDING, State.FAILED);

    private final Map<String, JsonNode> byName = new TreeMap<>();

    /**
     * A rerun replaces the run before it. But two workflows or apps may use one name, and so does a workflow that two
     * events start. Then neither replaces the other: the worse one counts.
     */
    Rollup(List<JsonNode> contexts) {
        Map<List<String>, JsonNode> newest = new LinkedHashMap<>();
        for (JsonNode context : contexts) {
            List<String> source = List.of(
                    name(context),
                    context.path("__typename").asText(),
                    context.at("/checkSuite/app/slug").asText(),
                    context.at("/checkSuite/workflowRun/workflow/name").asText(),
                    context.at("/checkSuite/workflowRun/event").asText());
            newest.merge(source, context, (one, other) -> order(one) > order(other) ? one : other);
        }
        newest.values()
                .forEach(context -> byName.merge(
                        name(context), context, (one, other) -> badness(one) >= badness(other) ? one : other));
    }

    /** A token that may not read Actions can still read the checks. */
    static boolean isHarmless(JsonNode error) {
        return Graph.path(error).contains("/checkSuite/");
    }

    List<Check> checks() {
        return byName.values().stream()
                .map(context -> new Check(name(context), state(context)))
                .toList();
    }

    List<JsonNode> failing() {
        return byName.values().stream()
                .filter(context -> state(context) == State.FAILED)
                .toList();
    }

    static String name(JsonNode context) {
        return context.path("name").asText();
    }

    /** A run that is still queued has no start time, but ids only grow. */
    private static long order(JsonNode context) {
        return context.has("createdAt")
                ? Graph.instant(context.path("createdAt")).toEpochMilli()
                : context.path("databaseId").asLong();
    }

    private static int badness(JsonNode context) {
        return BEST_TO_WORST.indexOf(state(context));
    }

    private static State state(JsonNode context) {
        if (context.has("status") && !context.path("status").asText().equals("COMPLETED")) {
            return State.PENDING;
        }
        return switch (context.path(context.has("status") ? "conclusion" : "state")
                .asText()) {
            case "SUCCESS", "NEUTRAL" -> State.PASSED;
            case "SKIPPED" -> State.SKIPPED;
            case "PENDING", "EXPECTED" -> State.PENDING;
            default -> State.FAILED;
        };
    }
}
