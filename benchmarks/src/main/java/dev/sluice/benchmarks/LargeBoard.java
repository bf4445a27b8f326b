package dev.sluice.benchmarks;

import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/** A Linear team whose issues are all in Todo. Sluice is paused, so each is decided, stored and queued, and none starts. */
final class LargeBoard {
    private static final int TICKETS = 10_000;
    private static final int SWEEPS = 30;

    private LargeBoard() {}

    static List<Figure> ingest() throws Exception {
        try (Linear linear = new Linear()) {
            linear.importIssues(TICKETS);
            double cold = ingest(linear, TICKETS);
            double small = ingest(linear, TICKETS);
            linear.importIssues(9 * TICKETS);
            double large = ingest(linear, 10 * TICKETS);
            return List.of(
                    new Figure("10,000 tickets, simulator just started", cold, "s"),
                    new Figure("10,000 tickets, simulator warm", small, "s"),
                    new Figure("100,000 tickets", large, "s"),
                    new Figure("100,000 over 10,000, both warm", large / small, "x"));
        }
    }

    private static double ingest(Linear linear, int tickets) throws Exception {
        try (Bench bench = new Bench("", linear.board())) {
            bench.sluice("pause");
            double seconds = bench.sluice("tick");
            bench.expect(tickets, "PENDING");
            return seconds;
        }
    }

    /** The process that ingested the board goes on to sweep it. An idle sweep is one request. */
    static List<Figure> idle() throws Exception {
        try (Linear linear = new Linear();
                Bench bench = new Bench("poll: 1s", linear.board())) {
            linear.importIssues(TICKETS);
            bench.sluice("pause");
            Process sluice = bench.serve();
            bench.await("the ingest", () -> bench.tickets("PENDING") == TICKETS);
            sweep(bench, linear, 5);
            try (Connection database = bench.database()) {
                long version = Bench.number(database, "PRAGMA data_version");
                Duration before = cpu(sluice);
                long sweeps = sweep(bench, linear, SWEEPS);
                double millis = (double) cpu(sluice).minus(before).toMillis() / sweeps;
                long commits = Bench.number(database, "PRAGMA data_version") - version;

                return List.of(
                        new Figure("CPU for each sweep of 10,000 tickets", millis, "ms"),
                        new Figure("changes to the database", (double) commits, ""),
                        new Figure("resident", Memory.resident(sluice), "MB"));
            }
        }
    }

    private static long sweep(Bench bench, Linear linear, int times) throws Exception {
        long before = linear.requests();
        bench.await("the sweeps", () -> linear.requests() >= before + times);
        return linear.requests() - before;
    }

    private static Duration cpu(Process process) {
        return process.info().totalCpuDuration().orElseThrow();
    }
}
