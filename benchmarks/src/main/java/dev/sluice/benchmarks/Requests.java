package dev.sluice.benchmarks;

import java.util.List;

/** Counts the requests that Linear gets while the pipeline takes tickets from Todo to an open pull request. */
final class Requests {
    private static final int BATCH = 10;

    private Requests() {}

    static List<Figure> measure() throws Exception {
        return List.of(
                new Figure("Linear requests for each of 10 tickets", (double) count(BATCH) / BATCH, ""),
                new Figure("for a lone ticket, with the process's start", (double) count(1), ""));
    }

    /** Every request of the whole command, so the tickets share the cost of its start and its polls. */
    private static long count(int tickets) throws Exception {
        try (Linear linear = new Linear();
                Bench bench = new Bench("", linear.board())) {
            linear.importIssues(tickets);
            bench.sluice("run", "--until-idle");
            bench.expect(tickets, "PR_OPEN");
            return linear.requests();
        }
    }
}
