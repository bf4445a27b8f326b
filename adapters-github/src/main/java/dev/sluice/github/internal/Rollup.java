package dev.sluice.github.internal;

import static java.util.function.BinaryOperator.maxBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Check;
import dev.sluice.port.Check.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A commit's check suites, check runs and commit statuses, reduced to one result for each name. */
final class Rollup {
    private static final List<State> BEST_TO_WORST = List.of(State.SKIPPED, State.PASSED, State.PENDING, State.FAILED);

    private final List<JsonNode> statuses;
    private final List<Suite> suites;
    private final Predicate<Suite> restarted;

    /**
     * A rerun replaces the run before it, and a workflow's newer suite the older one for the same event.
     *
     * @param allSuites includes those without runs, which no context leads to
     * @param restarted whether a suite has been asked to run again since it was as GitHub shows it
     */
    Rollup(List<JsonNode> contexts, List<JsonNode> allSuites, Predicate<Suite> restarted) {
        this.restarted = restarted;
        statuses = newest(contexts.stream().filter(context -> context.has("state")));
        Map<Long, Suite> byId = new TreeMap<>();
        allSuites.forEach(node -> byId.put(Suite.id(node), new Suite(node, List.of())));
        contexts.stream()
                .filter(context -> context.has("status"))
                .collect(Collectors.groupingBy(run -> Suite.id(run.path("checkSuite"))))
                .forEach((id, runs) -> byId.put(id, new Suite(runs.get(0).path("checkSuite"), newest(runs.stream()))));
        Map<List<String>, Suite> bySource = new LinkedHashMap<>();
        byId.values().stream().filter(Suite::counts).forEach(suite -> bySource.put(suite.source(), suite));
        suites = List.copyOf(bySource.values());
    }

    /** A token that may not see a workflow or an app can still read the checks. */
    static boolean isHarmless(JsonNode error) {
        return (Failures.isForbidden(error) || GitHubGraph.isNotFound(error))
                && GitHubGraph.path(error).matches(".*/(workflowRun|app)(/.*)?");
    }

    /**
     * Where two workflows or apps use one name, the worse result counts. A failure is pending until its suite has
     * finished, since it can't be run again before that. A suite stands for itself where no run shows its state.
     */
    List<Check> checks() {
        Map<String, State> states = new TreeMap<>();
        BiConsumer<String, State> add =
                (name, state) -> states.merge(name, state, maxBy(Comparator.comparingInt(BEST_TO_WORST::indexOf)));
        statuses.forEach(status -> add.accept(name(status), state(status)));
        for (Suite suite : suites) {
            boolean settled = isSettled(suite);
            List<State> shown = new ArrayList<>();
            for (JsonNode run : suite.runs()) {
                State state = !settled && state(run) == State.FAILED ? State.PENDING : state(run);
                add.accept(name(run), state);
                shown.add(state);
            }
            if (!settled && !shown.contains(State.PENDING)) {
                add.accept(suite.name(), State.PENDING);
            } else if (suite.ownFailure().isPresent()) {
                add.accept(suite.name(), State.FAILED);
            }
        }
        return states.entrySet().stream()
                .map(entry -> new Check(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** The runs and statuses that failed, even in a suite that goes on: a merge queue acts on the first failure. */
    List<JsonNode> failing() {
        return Stream.concat(
                        statuses.stream().filter(status -> state(status) == State.FAILED),
                        suites.stream().flatMap(suite -> suite.failedRuns().stream()))
                .toList();
    }

    /** How each workflow that has no failed job to show for it failed, by its name. */
    Map<String, String> failingWorkflows() {
        Map<String, String> failures = new HashMap<>();
        suites.forEach(suite -> suite.ownFailure().ifPresent(how -> failures.put(suite.name(), how)));
        return failures;
    }

    /** The suites that have finished with a failure, and that haven't been asked to run again. */
    List<Suite> failedSuites() {
        return suites.stream()
                .filter(suite -> isSettled(suite)
                        && (!suite.failedRuns().isEmpty() || suite.ownFailure().isPresent()))
                .toList();
    }

    static String name(JsonNode context) {
        return context.path("name").asText();
    }

    /** Of a run, a suite or a commit status. */
    static State state(JsonNode context) {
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

    private boolean isSettled(Suite suite) {
        return suite.isFinished() && !restarted.test(suite);
    }

    private static List<JsonNode> newest(Stream<JsonNode> contexts) {
        return List.copyOf(contexts.collect(Collectors.toMap(
                        Rollup::name, context -> context, maxBy(Comparator.comparingLong(Rollup::order)), TreeMap::new))
                .values());
    }

    /** A run that is still queued has no start time, but ids only grow. */
    private static long order(JsonNode context) {
        return context.has("createdAt")
                ? GitHubGraph.instant(context.path("createdAt")).toEpochMilli()
                : context.path("databaseId").asLong();
    }
}
