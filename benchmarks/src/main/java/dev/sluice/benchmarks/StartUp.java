package dev.sluice.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times {@code ./sluice status}, turn about with a JVM that does nothing. */
final class StartUp {
    private static final int TICKETS = 20;
    private static final int RUNS = 21;

    private StartUp() {}

    static List<Figure> measure() throws Exception {
        String classes = Path.of(Empty.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        try (Bench bench = Bench.local()) {
            Throughput.work(bench, TICKETS);
            List<Double> empty = new ArrayList<>();
            List<Double> status = new ArrayList<>();
            for (int run = 0; run < RUNS; run++) {
                empty.add(bench.time(Bench.JAVA, "-cp", classes, Empty.class.getName()) * 1000);
                status.add(bench.sluice("status") * 1000);
            }
            double ours = Figure.percentile(status, 50);
            double floor = Figure.percentile(empty, 50);
            return List.of(
                    new Figure("status of 20 tickets, median", ours, "ms"),
                    new Figure("empty JVM, median", floor, "ms"),
                    new Figure("status over the empty JVM", ours / floor, "x"));
        }
    }

    static final class Empty {
        private Empty() {}

        public static void main(String[] arguments) {}
    }
}
