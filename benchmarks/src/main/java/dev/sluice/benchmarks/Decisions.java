package dev.sluice.benchmarks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link DecisionBenchmark}, and compares its contestants. */
final class Decisions {
    private final Collection<RunResult> results;

    private Decisions(Collection<RunResult> results) {
        this.results = results;
    }

    static List<Figure> measure() throws RunnerException {
        Decisions run = new Decisions(new Runner(new OptionsBuilder()
                        .include(DecisionBenchmark.class.getName())
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .run());
        List<Figure> figures = new ArrayList<>();
        figures.add(new Figure("hand-written switch, next state only", run.nanos("handWritten", null), "ns"));
        figures.addAll(run.compare("choosing"));
        figures.addAll(run.compare("whole"));
        return figures;
    }

    private List<Figure> compare(String work) {
        double sluice = nanos("library", "Sluice " + work);
        double cola = nanos("library", "COLA " + work);
        double stateless = nanos("library", "stateless4j " + work);
        double spring = nanos("library", "Spring " + work);
        return List.of(
                new Figure(work + ": Sluice", sluice, "ns"),
                new Figure(work + ": COLA", cola, "ns"),
                new Figure(work + ": stateless4j", stateless, "ns"),
                new Figure(work + ": Spring Statemachine", spring, "ns"),
                new Figure(work + ": the fastest peer over Sluice", Math.min(cola, stateless) / sluice, "x"),
                new Figure(work + ": Spring over Sluice", spring / sluice, "x"));
    }

    /** The fastest iteration, since a busy neighbour only ever adds time, and can add more than the contestants differ by. */
    private double nanos(String method, @Nullable String entry) {
        return results.stream()
                .filter(result -> result.getParams().getBenchmark().endsWith(method))
                .filter(result -> entry == null
                        || entry.equals(result.getParams().getParam("library") + " "
                                + result.getParams().getParam("work")))
                .findFirst()
                .orElseThrow()
                .getPrimaryResult()
                .getStatistics()
                .getMin();
    }
}
