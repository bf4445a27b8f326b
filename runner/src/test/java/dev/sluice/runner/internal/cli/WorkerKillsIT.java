package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.TemporalServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Kills the engine, each of two workers and the server in turn, while both workflows have jobs on the workers. */
class WorkerKillsIT {
    private static final int KILLS = Integer.getInteger("workers.kills", 6);
    private static final long SEED = Long.getLong("workers.seed", 1);

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @Test
    void killsOfEveryPartyLoseNoTicketAndRepeatNoCall(@TempDir Path serversFolder) throws Exception {
        try (TemporalServer server = new TemporalServer(serversFolder)) {
            Workload load = new Workload(folder, Cluster.executor(server, "3m"), "sleep 1");
            Cluster cluster = new Cluster(processes, folder);
            Running engine = cluster.engine();
            Running[] workers = {cluster.worker("worker-0", 2), cluster.worker("worker-1", 2)};
            Random random = new Random(SEED);

            for (int kill = 0; kill < KILLS; kill++) {
                awaitAnotherCall(load, engine);
                assertThat(engine.process().waitFor(random.nextInt(2000), TimeUnit.MILLISECONDS))
                        .as("ended by itself, saying%n%s", engine.err())
                        .isFalse();
                if (kill % 3 == 0) {
                    Cluster.kill(engine);
                    engine = cluster.engine();
                } else if (kill % 3 == 1) {
                    int which = kill / 3 % 2;
                    Cluster.kill(workers[which]);
                    workers[which] = cluster.worker("worker-" + which, 2);
                } else {
                    server.kill();
                    // Every other time it comes back empty, as a development server without a file does.
                    if (kill / 3 % 2 == 1) {
                        server.loseDatabase();
                    }
                    server.start();
                }
            }
            Running last = engine;
            await().atMost(Shop.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
                load.mergeWhatIsOpen();
                assertThat(load.isFinished()).as(() -> describe(load, last)).isTrue();
            });

            load.assertEachTicketWasDoneOnce();
            for (Running worker : workers) {
                Cluster.nameOf(worker);
                worker.process().destroy();
                assertThat(worker.finish().err()).contains("Drained.");
            }
            Cluster.kill(engine);
            load.assertNoProcessIsLeft();
            Works.assertSound(folder.resolve(".sluice/sluice.db"));
            System.out.printf("%d kills, %s%n", KILLS, load);
        }
    }

    /** So each kill comes while a job is under way, and shows that work went on after the last. */
    private static void awaitAnotherCall(Workload load, Running engine) {
        int before = load.works.calls().size();
        await().atMost(Shop.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            load.keepBusy();
            assertThat(load.works.calls().size())
                    .as(() -> describe(load, engine))
                    .isGreaterThan(before);
        });
    }

    private static String describe(Workload load, Running engine) {
        return load.works.sluice("status").out() + Disk.read(engine.errFile()).orElse("");
    }
}
