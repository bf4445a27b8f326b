package dev.sluice.benchmarks;

import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The CPU that one merge on the local forge takes while others stay open: that of the command, of the running engine
 * until it has caught up, and of all that either started.
 */
final class MergeCost {
    private static final int FEW = 30;
    private static final int MANY = 300;
    private static final int SAMPLES = 3;
    private static final List<String> WAYS =
            List.of("sluice merge", "a squash by hand", "sluice merge with a check", "the lifecycle's merge");

    private final Bench bench;
    private int merged;

    private MergeCost(Bench bench) {
        this.bench = bench;
    }

    static List<Figure> measure() throws Exception {
        List<Double> few = eachWay(FEW);
        List<Double> many = eachWay(MANY);
        List<Figure> figures = new ArrayList<>();
        for (int i = 0; i < WAYS.size(); i++) {
            figures.add(new Figure("CPU for " + WAYS.get(i) + ", " + FEW + " open", few.get(i) * 1000, "ms"));
            figures.add(new Figure("the same, " + MANY + " open", many.get(i) * 1000, "ms"));
            figures.add(new Figure(MANY + " over " + FEW, many.get(i) / few.get(i), "x"));
        }
        return figures;
    }

    private static List<Double> eachWay(int open) throws Exception {
        List<Double> seconds = new ArrayList<>(byPerson(open));
        seconds.add(TurnCost.withOpen(open));
        return seconds;
    }

    /** The median seconds of each of a person's ways. */
    private static List<Double> byPerson(int open) throws Exception {
        try (Bench bench = Bench.local()) {
            Throughput.work(bench, open + 3 * (SAMPLES + 1));
            bench.time("git", "clone", "-q", "repo.git", "mine");
            MergeCost cost = new MergeCost(bench);
            double plain = cost.median(cost::byCommand);
            double byHand = cost.median(cost::byHand);
            bench.configure("forge: {type: local, checkCommand: 'true'}");
            bench.sluice("run", "--until-idle");
            return List.of(plain, byHand, cost.median(cost::byCommand));
        }
    }

    private double byCommand() throws Exception {
        return bench.sluice("merge", "T-" + merged);
    }

    /** A write to the database then wakes the engine, which would otherwise wait for its next poll. */
    private double byHand() throws Exception {
        double seconds = bench.time("sh", "-ec", """
                cd mine
                git() { command git -c user.name=Me -c user.email=me@localhost "$@"; }
                git pull -q --ff-only
                git merge -q --squash origin/agent/t-%d
                git commit -q -m Mine
                git push -q
                """.formatted(merged));
        try (Connection database = bench.database();
                Statement statement = database.createStatement()) {
            statement.executeUpdate("UPDATE local_pull SET created_at = created_at + 1 WHERE number = 1");
        }
        return seconds;
    }

    /** The first merge only warms the engine up. */
    private double median(Callable<Double> merge) throws Exception {
        Process engine = bench.serve();
        List<Double> samples = new ArrayList<>();
        for (int sample = 0; sample <= SAMPLES; sample++) {
            double before = Cpu.atRest(engine);
            merged++;
            merge.call();
            bench.await("the engine to catch up", this::hasCaughtUp);
            samples.add(Cpu.atRest(engine) - before);
        }
        engine.destroy();
        engine.waitFor();
        return Figure.percentile(samples.subList(1, samples.size()), 50);
    }

    private boolean hasCaughtUp() throws Exception {
        try (Connection database = bench.database()) {
            return bench.tickets("MERGED") == merged
                    && Bench.number(database, "SELECT count(*) FROM outbox") == 0
                    && Bench.number(database, """
                            SELECT count(*) FROM local_pull WHERE state = 'OPEN'
                            AND base_tip <> (SELECT merge_commit FROM local_pull WHERE branch = 'agent/t-%d')
                            """.formatted(merged)) == 0;
        }
    }
}
