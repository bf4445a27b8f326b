package dev.sluice.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a freshly started {@code sluice run} holds while 100 tickets wait for their merges, and no page is open. */
final class IdleMemory {
    private static final int TICKETS = 100;
    /** As many sweeps as half an hour has by default, so that garbage has been through the heap. */
    private static final Duration SWEEPING = Duration.ofSeconds(60);

    private IdleMemory() {}

    static List<Figure> measure() throws Exception {
        List<Figure> figures = new ArrayList<>(measure("without the dashboard", ""));
        figures.addAll(measure("with the dashboard", "web: {port: 0}"));
        return figures;
    }

    private static List<Figure> measure(String name, String web) throws Exception {
        try (Bench bench = new Bench("poll: 1s\n" + web, "{type: local}")) {
            Throughput.work(bench, TICKETS);
            Process sluice = bench.serve();
            Thread.sleep(SWEEPING.toMillis());
            return List.of(
                    new Figure("resident, " + name, Memory.resident(sluice), "MB"),
                    new Figure("of that, its own and not a file's pages", Memory.own(sluice), "MB"));
        }
    }
}
