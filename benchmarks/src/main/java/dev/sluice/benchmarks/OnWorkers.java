package dev.sluice.benchmarks;

import dev.sluice.runner.WorkflowType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Jobs on workers. The engine, the server and every worker share this machine, so the agent only sleeps. */
final class OnWorkers {
    private static final String BOARD = "{type: local}";
    private static final int SLOTS_OF_A_WORKER = 2;
    private static final int TICKETS_OF_A_SLOT = 2;
    private static final int JOB_SECONDS = 40;
    private static final int ONE_AT_A_TIME = 40;
    private static final int IN_FLIGHT = 200;
    private static final int FLEET = 4;
    private static final int WATCHED_SECONDS = 60;

    private OnWorkers() {}

    static List<Figure> throughput() throws Exception {
        double one = jobsPerMinute(1);
        double two = jobsPerMinute(2);
        double four = jobsPerMinute(4);
        return List.of(
                new Figure("1 worker", one, "/min"),
                new Figure("2 workers", two, "/min"),
                new Figure("4 workers", four, "/min"),
                new Figure("2 workers over 1", two / one, "x"),
                new Figure("4 workers over 1", four / one, "x"));
    }

    /** From the moment when the cards are added to the last pull request, after one ticket for each slot has warmed all up. */
    private static double jobsPerMinute(int workers) throws Exception {
        int slots = workers * SLOTS_OF_A_WORKER;
        int tickets = slots * TICKETS_OF_A_SLOT;
        try (DevServer server = new DevServer();
                Bench bench = new Bench(server.executor(), BOARD, "enabled: true", tickets)) {
            for (int worker = 0; worker < workers; worker++) {
                bench.work("worker-" + worker, SLOTS_OF_A_WORKER);
            }
            bench.serve();
            work(bench, slots);
            bench.slowAgentsTo(JOB_SECONDS);
            long start = System.nanoTime();
            work(bench, tickets);
            return 2 * tickets / ((System.nanoTime() - start) / 60e9);
        }
    }

    private static void work(Bench bench, int tickets) throws Exception {
        long before = bench.tickets("PR_OPEN");
        bench.add(tickets, WorkflowType.PIPELINE);
        bench.await("the pull requests", () -> bench.tickets("PR_OPEN") == before + tickets);
    }

    static List<Figure> addedTime() throws Exception {
        double local;
        try (Bench bench = Bench.local()) {
            bench.serve();
            local = Figure.percentile(handovers(bench), 50);
        }
        try (DevServer server = new DevServer();
                Bench bench = new Bench(server.executor(), BOARD)) {
            bench.work("worker", 1);
            Process engine = bench.serve();
            work(bench, 1);
            double enginesCpu = Cpu.withChildren(engine);
            double serversCpu = Cpu.withChildren(server.process);
            List<Double> remote = handovers(bench);
            double jobs = 2.0 * ONE_AT_A_TIME;
            return List.of(
                    new Figure("a job's end and start here, median", local, "ms"),
                    new Figure("added on a worker, median", Figure.percentile(remote, 50) - local, "ms"),
                    new Figure("added on a worker, p95", Figure.percentile(remote, 95) - local, "ms"),
                    new Figure(
                            "the engine's CPU for a job, git included",
                            (Cpu.withChildren(engine) - enginesCpu) * 1000 / jobs,
                            "ms"),
                    new Figure(
                            "the server's CPU for a job",
                            (Cpu.withChildren(server.process) - serversCpu) * 1000 / jobs,
                            "ms"));
        }
    }

    /** From the end of develop to the start of review, which holds one job's end and one's start. */
    private static List<Double> handovers(Bench bench) throws Exception {
        List<Double> millis = new ArrayList<>();
        while (millis.size() < ONE_AT_A_TIME) {
            work(bench, 1);
            String key = "T-" + bench.tickets("PR_OPEN");
            millis.add(Duration.between(bench.mark(key, "develop", "ended"), bench.mark(key, "review", "began"))
                            .toNanos()
                    / 1e6);
        }
        return millis;
    }

    /** Without the sandbox, of which this machine couldn't hold so many. The engine can't tell. */
    static List<Figure> inFlight() throws Exception {
        try (DevServer server = new DevServer();
                Bench bench = new Bench(server.executor(), BOARD, "enabled: false", IN_FLIGHT)) {
            for (int worker = 0; worker < FLEET; worker++) {
                bench.work("worker-" + worker, IN_FLIGHT / FLEET);
            }
            Process engine = bench.serve();
            work(bench, 1);
            double idle = share(engine, WATCHED_SECONDS / 4);
            double idleMemory = Memory.resident(engine);

            bench.slowAgentsTo(Math.toIntExact(Duration.ofHours(1).toSeconds()));
            int earlier = bench.marks("began").size();
            long start = System.nanoTime();
            bench.add(IN_FLIGHT, WorkflowType.PIPELINE);
            bench.await("every job", () -> bench.marks("began").size() == earlier + IN_FLIGHT);
            double rampSeconds = (System.nanoTime() - start) / 1e9;
            double serversCpu = Cpu.withChildren(server.process);
            double busy = share(engine, WATCHED_SECONDS);
            double servers = (Cpu.withChildren(server.process) - serversCpu) * 100 / WATCHED_SECONDS;
            double memory = Memory.resident(engine);
            if (bench.marks("ended").size() != earlier) {
                throw new IllegalStateException("a job ended while it was being watched");
            }

            bench.sluice("pause");
            bench.slowAgentsTo(0);
            bench.await("the jobs' ends", () -> bench.marks("ended").size() == earlier + IN_FLIGHT);
            return List.of(
                    new Figure("starting 200 jobs", rampSeconds, "s"),
                    new Figure("the engine's CPU with none, of one core", idle, "%"),
                    new Figure("the engine's CPU with 200, of one core", busy, "%"),
                    new Figure("the server's CPU with 200, of one core", servers, "%"),
                    new Figure("the engine's memory with none", idleMemory, "MB"),
                    new Figure("the engine's memory with 200", memory, "MB"));
        }
    }

    /** The percentage of one core that a process uses over so many seconds. */
    private static double share(Process process, int seconds) throws Exception {
        double before = Cpu.withChildren(process);
        Thread.sleep(Duration.ofSeconds(seconds).toMillis());
        return (Cpu.withChildren(process) - before) * 100 / seconds;
    }
}
