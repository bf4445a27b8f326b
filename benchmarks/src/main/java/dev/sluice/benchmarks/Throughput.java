package dev.sluice.benchmarks;

import dev.sluice.runner.WorkflowType;
import java.util.List;

/** Takes tickets from Todo to an open pull request on the local forge, beside a script that does the git and agent work. */
final class Throughput {
    private static final int TICKETS = 200;

    private Throughput() {}

    static List<Figure> measure() throws Exception {
        double script = script();
        try (Bench bench = Bench.local()) {
            double sluice = work(bench, TICKETS);
            return List.of(
                    new Figure("200 tickets, Sluice", sluice, "s"),
                    new Figure("200 tickets, plain script", script, "s"),
                    new Figure("Sluice over the script", sluice / script, "x"));
        }
    }

    /** Returns the seconds that the whole command took. */
    static double work(Bench bench, int tickets) throws Exception {
        bench.add(tickets, WorkflowType.PIPELINE);
        double seconds = bench.sluice("run", "--until-idle");
        bench.expect(tickets, "PR_OPEN");
        return seconds;
    }

    private static double script() throws Exception {
        try (Bench bench = Bench.local()) {
            bench.install("plain.sh");
            return bench.time("sh", "plain.sh", Integer.toString(TICKETS), Integer.toString(Bench.SLOTS));
        }
    }
}
