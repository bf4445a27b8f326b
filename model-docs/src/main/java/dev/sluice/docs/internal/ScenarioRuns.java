package dev.sluice.docs.internal;

import dev.sluice.fsm.check.Report;
import dev.sluice.fsm.check.Result;
import dev.sluice.fsm.check.Result.Outcome;
import dev.sluice.fsm.check.Trace;
import dev.sluice.verify.internal.Scenario;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** Runs scenarios side by side, and prints each machine's results together. */
record ScenarioRuns(PrintWriter out, boolean mermaid) {
    record Searched(Scenario<?, ?> scenario, Report report) {}

    boolean run(List<Scenario<?, ?>> scenarios) {
        long began = System.nanoTime();
        List<Searched> all = search(scenarios);
        Map<String, List<Searched>> byMachine = all.stream()
                .collect(Collectors.groupingBy(
                        searched -> searched.scenario().machine().name(), LinkedHashMap::new, Collectors.toList()));
        boolean passed = true;
        for (Map.Entry<String, List<Searched>> machine : byMachine.entrySet()) {
            out.println(machine.getKey());
            passed &= print(machine.getValue());
            out.println();
        }
        out.printf(
                Locale.ROOT,
                "%s: %,d states and %,d steps searched in %.1f s%n",
                passed ? "Every property holds" : "FAILED",
                all.stream().mapToLong(searched -> searched.report().states()).sum(),
                all.stream().mapToLong(searched -> searched.report().steps()).sum(),
                (System.nanoTime() - began) / 1e9);
        out.flush();
        return passed;
    }

    /** Two at a time, since each holds all its states in memory. */
    private static List<Searched> search(List<Scenario<?, ?>> scenarios) {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            List<CompletableFuture<Searched>> searches = scenarios.stream()
                    .map(scenario ->
                            CompletableFuture.supplyAsync(() -> new Searched(scenario, scenario.run()), threads))
                    .toList();
            return searches.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    boolean print(List<Searched> searches) {
        for (Searched searched : searches) {
            Report report = searched.report();
            out.printf(
                    Locale.ROOT,
                    "  %,9d states  %s%s%n",
                    report.states(),
                    searched.scenario(),
                    report.complete() ? "" : " (CUT OFF at the bound)");
        }
        searches.stream()
                .flatMap(searched -> searched.report().results().stream())
                .collect(Collectors.groupingBy(Result::property, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(results -> print(worst(results)));
        List<String> unfired = new ArrayList<>(searches.get(0).report().unfiredRows());
        searches.forEach(searched -> unfired.retainAll(searched.report().unfiredRows()));
        // The kit's parts bring rows that a workflow may have no use for.
        boolean own =
                !Machines.NAMES.contains(searches.get(0).scenario().machine().name());
        out.println(
                unfired.isEmpty()
                        ? "  holds    every row fires"
                        : (own ? "  note     these rows never fire: " : "  FAILS    every row fires; these never do: ")
                                + String.join("; ", unfired));
        return (own || unfired.isEmpty())
                && searches.stream().allMatch(searched -> searched.report().passed());
    }

    private void print(Result result) {
        if (mermaid && result.counterexample().isPresent()) {
            out.println("  FAILS    " + result.property());
            out.print("```mermaid\n" + result.counterexample().get().toMermaid() + "```\n");
        } else {
            out.print(result.toString().indent(2));
        }
    }

    private static Result worst(List<Result> results) {
        List<Outcome> order = List.of(Outcome.FAILS, Outcome.UNKNOWN, Outcome.HOLDS);
        return Collections.min(
                results,
                Comparator.<Result>comparingInt(result -> order.indexOf(result.outcome()))
                        .thenComparingInt(result ->
                                result.counterexample().map(Trace::length).orElse(0)));
    }
}
