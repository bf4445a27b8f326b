package dev.sluice.benchmarks;

import dev.sluice.runner.WorkflowType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Takes tickets through the lifecycle's merge train. Two are green apart and red together, and the check flakes. */
final class Train {
    private static final int TICKETS = 20;

    private Train() {}

    static List<Figure> measure() throws Exception {
        try (Bench bench = Bench.local()) {
            Path folder = Objects.requireNonNull(bench.state().getParent());
            prepare(bench, folder);
            bench.add(TICKETS, WorkflowType.LIFECYCLE);

            double seconds = bench.sluice("run", "--until-idle");

            double done = (double) bench.tickets("DONE");
            double held = (double) bench.tickets("NEEDS_HUMAN");
            List<String> calls = Files.readAllLines(folder.resolve("calls"));
            return List.of(
                    new Figure("Done", done, ""),
                    new Figure("Needs Human", held, ""),
                    new Figure("Neither", TICKETS - done - held, ""),
                    new Figure("Commits of main that fail the check", redCommits(bench), ""),
                    new Figure("Agent calls", calls.size(), ""),
                    new Figure("Of those, reworks", Collections.frequency(calls, "develop") - TICKETS, ""),
                    new Figure(
                            "CI runs",
                            Files.readAllLines(folder.resolve("runs")).size(),
                            ""),
                    new Figure(
                            "Of those, flakes",
                            Files.readAllLines(folder.resolve("runs.flakes")).size(),
                            ""),
                    new Figure("Time", seconds, "s"));
        }
    }

    private static void prepare(Bench bench, Path folder) throws Exception {
        bench.install("train-agent.sh");
        bench.install("train-check.sh");
        Files.createFile(folder.resolve("runs.flakes"));
        Files.writeString(folder.resolve("sluice.yaml"), """
                maxWorkers: %2$d
                projects:
                  shop:
                    workflow: lifecycle
                    repo: ./repo.git
                    sandbox: {write: [.]}
                    workers: {slots: %2$d}
                    agent: {type: command, command: [sh, ./train-agent.sh]}
                    forge: {type: local, checkCommand: 'sh "%1$s/train-check.sh" "%1$s/runs"'}
                """.formatted(folder, Bench.SLOTS));
        bench.time("sh", "-ec", """
                cd seed
                echo 'greet() { echo "Hello, $1"; }' >library.sh
                echo 'greet world' >first.test
                git add -A
                git -c user.name=Seed -c user.email=seed@localhost commit -q -m 'Add a library'
                git push -q ../repo.git main
                """);
    }

    /** Checks each commit that Sluice made, with no flakes. */
    private static int redCommits(Bench bench) throws Exception {
        bench.time("sh", "-ec", """
                cd seed
                git fetch -q ../repo.git main
                for commit in $(git rev-list HEAD..FETCH_HEAD); do
                  git checkout -q "$commit"
                  sh ../train-check.sh >/dev/null 2>&1 || echo "$commit"
                done
                """);
        return bench.output().lines().toList().size();
    }
}
