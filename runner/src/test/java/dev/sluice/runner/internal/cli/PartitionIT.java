package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Shell;
import dev.sluice.testing.TemporalServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Cuts the cable between two network namespaces: one with the engine, the server and a worker, and one with another worker. */
@EnabledIfSystemProperty(
        named = "workers.partition",
        matches = "true",
        disabledReason = "it needs root, and takes minutes")
class PartitionIT {
    private final String near = "sluice-near-" + ProcessHandle.current().pid();
    private final String far = "sluice-far-" + ProcessHandle.current().pid();

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @BeforeEach
    void layCable() {
        Programs.require("ip");
        Shell.run(folder, Map.of("NEAR", near, "FAR", far), """
                ip netns add $NEAR; ip netns add $FAR
                ip -n $NEAR link add cable type veth peer name cable netns $FAR
                ip -n $NEAR address add 10.77.0.1/24 dev cable; ip -n $FAR address add 10.77.0.2/24 dev cable
                for side in $NEAR $FAR; do ip -n $side link set lo up; ip -n $side link set cable up; done
                """);
    }

    @AfterEach
    void removeNamespaces() {
        Shell.run(folder, "ip netns delete " + near + "; ip netns delete " + far);
    }

    @Test
    void aShortPartitionCostsNothingAndALongOneCostsOneRetry(@TempDir Path serversFolder) throws Exception {
        try (TemporalServer server = new TemporalServer(serversFolder, "10.77.0.1", List.of(in(near)))) {
            HeldTickets shop = new HeldTickets(folder, Cluster.executor(server, "3m"));
            Cluster cluster = new Cluster(processes, folder);
            Running remote = cluster.worker("far", 1, in(far));
            cluster.engine(in(near));
            String first = shop.add();
            shop.awaitCall(first + " develop far");
            Running spare = cluster.worker("near", 1, in(near));
            shop.letGo("near");
            Cluster.nameOf(spare);

            Instant cut = setCable("down");
            shop.awaitExplanation(first, "doesn't answer");
            report("noticed the partition", cut);
            shop.letGo("far");
            Works.awaitLine(remote, "job 1 has ended");
            assertThat(remote.process().waitFor(1, TimeUnit.MINUTES)).isFalse();
            Instant mended = setCable("up");
            shop.awaitState(first, "pr_open");
            report("finished the ticket, from the end of a short partition", mended);
            assertThat(shop.calls()).containsExactly(first + " develop far", first + " review far");

            Disk.delete(folder.resolve("go-far"));
            spare.process().destroy();
            spare.finish().ok();
            String second = shop.add();
            shop.awaitCall(second + " develop far");
            Cluster.nameOf(cluster.worker("near", 1, in(near)));
            cut = setCable("down");
            shop.letGo("far");
            await().atMost(Duration.ofMinutes(6)).until(() -> shop.calls().contains(second + " develop near"));
            report("retried elsewhere, from the start of a long partition", cut);
            shop.awaitState(second, "pr_open");
            mended = setCable("up");
            Works.awaitLine(remote, "hasn't taken its work");
            report("set the late result aside, from its end", mended);

            assertThat(shop.calls())
                    .filteredOn(call -> call.startsWith(second))
                    .containsExactly(second + " develop far", second + " develop near", second + " review near");
            assertThat(shop.repository.files("agent/t-2"))
                    .contains("T-2-by-near.txt")
                    .doesNotContain("T-2-by-far.txt");
        }
    }

    private static String[] in(String namespace) {
        return new String[] {"ip", "netns", "exec", namespace};
    }

    private Instant setCable(String state) {
        Shell.run(folder, "ip -n " + near + " link set cable " + state);
        return Instant.now();
    }

    private static void report(String what, Instant since) {
        System.out.printf(
                "%s: %d s%n", what, Duration.between(since, Instant.now()).toSeconds());
    }
}
