package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.Gateway;
import dev.sluice.testing.TemporalServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Workers as an operator starts, loses and drains them. */
class WorkersIT {
    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    private Cluster cluster;

    private HeldTickets shop(String settings, String workerTimeout) throws IOException {
        cluster = new Cluster(processes, folder);
        String executor = Cluster.executor(TemporalServer.shared(), workerTimeout)
                .replace("}", ", queue: q" + UUID.randomUUID() + "}");
        return new HeldTickets(folder, settings + executor);
    }

    @Test
    void aWorkerThatNeverReturnsCostsOneRetryAndItsLateResultIsIgnored() throws Exception {
        HeldTickets shop = shop("", "4s");
        Running doomed = cluster.worker("a", 1);
        cluster.engine();
        String key = shop.add();
        shop.awaitCall(key + " develop a");
        String name = Cluster.nameOf(doomed);

        Cluster.kill(doomed);
        shop.letGo("a");
        shop.letGo("b");
        cluster.worker("b", 1);
        shop.awaitState(key, "pr_open");
        Works.awaitLine(
                cluster.worker("a", 1),
                "is released, though the engine hasn't taken its work. Its commits are kept as set-aside/");

        assertThat(shop.calls()).containsExactly(key + " develop a", key + " develop b", key + " review b");
        assertThat(shop.repository.files("agent/t-1")).contains("T-1-by-b.txt").doesNotContain("T-1-by-a.txt");
        assertThat(shop.works.sluice("logs", key).ok())
                .contains("the job was given up, since worker " + name + " doesn't answer");
        assertThat(shop.works.sluice("history", key).ok()).containsOnlyOnce("tries again later");
    }

    @Test
    void sigtermLetsAJobFinishAndTakesNoOtherWhileLogsAndTheDashboardFollow() throws Exception {
        HeldTickets shop = shop("web: {port: 0}\n", "3m");
        Running worker = cluster.worker("a", 1);
        Works.awaitLine(cluster.engine(), "Sluice is running");
        String first = shop.add();
        shop.awaitCall(first + " develop a");
        String name = Cluster.nameOf(worker);
        String second = shop.add();
        shop.awaitExplanation(second, "a free worker");
        Running logs = processes.startJar(folder, "logs", first, "-f", "--job", "1");
        Works.awaitLine(logs, "develop on a");
        assertThat(page(shop, "/tickets/shop/" + first)).contains("develop on a", " on " + name);
        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(page(shop, "/")).contains(name, "data-state=\"full\"", "1 of 1"));

        worker.process().destroy();
        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(page(shop, "/")).contains("data-state=\"draining\""));
        shop.letGo("a");

        Outcome drained = worker.finish();
        assertThat(drained.status()).isZero();
        assertThat(drained.err()).contains("Drained.");
        assertThat(logs.finish().ok()).contains(" on " + name, "Answer: done");
        assertThat(shop.calls()).containsExactly(first + " develop a");
        shop.awaitExplanation(second, "Start one with `sluice worker`");
        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(page(shop, "/")).doesNotContain("id=\"workers\""));
    }

    @Test
    void ticksAloneTakeATicketThroughAndStopWorksWithNoEngine() throws Exception {
        HeldTickets shop = shop("", "3m");
        Running worker = cluster.worker("a", 2);
        String name = Cluster.nameOf(worker);
        String stopped = shop.add();
        String kept = shop.add();
        await().atMost(Shop.PATIENCE).until(() -> {
            shop.works.sluice("tick", "--no-chain");
            return shop.calls().size() == 2;
        });

        Cluster.kill(worker);
        Outcome undelivered = shop.works.sluice("stop", stopped);
        assertThat(undelivered.status()).isOne();
        assertThat(undelivered.err()).contains("still running: " + stopped + " on worker " + name);
        Cluster.nameOf(cluster.worker("a", 2));
        shop.works.sluice("stop", stopped).ok();
        assertThat(shop.works.processes()).noneMatch(command -> command.contains("agent+t-1"));
        shop.letGo("a");

        await().atMost(Shop.PATIENCE).untilAsserted(() -> {
            shop.works.sluice("tick", "--no-chain").ok();
            assertThat(shop.works.tickets())
                    .extracting(ticket -> ticket.path("state").asText())
                    .containsExactly("paused", "pr_open");
        });
        assertThat(shop.calls())
                .containsExactlyInAnyOrder(stopped + " develop a", kept + " develop a", kept + " review a");
    }

    @Test
    void theJarSpeaksTlsAndEndsAWorkerWhoseKeyIsRefused() throws Exception {
        try (Gateway gateway = new Gateway(TemporalServer.shared(), folder, Optional.of("made-up-temporal-key"))) {
            new HeldTickets(
                    folder,
                    "executor: {type: temporal, address: '%s', queue: q%s, apiKey: $KEY, caCertificate: server.pem, serverName: %s}%n"
                            .formatted(gateway.address(), UUID.randomUUID(), Gateway.NAME));
            cluster = new Cluster(processes, folder);

            assertThat(cluster.worker("a", 1, "env", "KEY=another-made-up-key")
                            .finish()
                            .failed(1))
                    .contains("refuses the executor's apiKey")
                    .doesNotContain("another-made-up-key");
            String name = Cluster.nameOf(cluster.worker("a", 1, "env", "KEY=made-up-temporal-key"));

            ProcessBuilder doctor = processes.jar(folder, "doctor");
            doctor.environment().put("KEY", "made-up-temporal-key");
            assertThat(processes.start(doctor).finish().ok())
                    .contains("1 worker takes its jobs", "worker " + name + " agent");
        }
    }

    @Test
    void aSandboxedJobSeesNeitherItsWorkersFolderNorTheEnginesBesideIt() throws Exception {
        Confiners.require();
        HeldTickets shop = shop("", "3m");
        Path config = folder.resolve("sluice.yaml");
        Files.writeString(config, Files.readString(config).replace("{enabled: false}", "{write: [.]}"));
        Path agent = folder.resolve("agent.sh");
        Files.writeString(
                agent,
                Files.readString(agent)
                        .replace("cat >/dev/null", "ls \"$here\" \"$here/.sluice\" \"$here/a\" >\"$here/seen\""));
        shop.letGo("a");
        cluster.worker("a", 1);
        cluster.engine();

        shop.awaitState(shop.add(), "pr_open");

        assertThat(folder.resolve("seen")).content().contains("agent.sh").doesNotContain("sluice.db", "worker.lock");
    }

    @Test
    void statusLoadsNothingOfTemporal() throws Exception {
        shop("", "3m").add();
        ProcessBuilder status = processes.jar(folder, "status");
        status.environment().put("SLUICE_JAVA_OPTS", "-Xlog:class+load:file=classes.txt");

        processes.start(status).finish().ok();

        assertThat(Files.readString(folder.resolve("classes.txt")))
                .contains("remote.Fleet")
                .doesNotContain("io.temporal.", "io.grpc.");
    }

    private static String page(HeldTickets shop, String path) throws IOException, InterruptedException {
        URI link = URI.create(shop.works.sluice("web").ok().strip());
        HttpRequest request = HttpRequest.newBuilder(link.resolve(path))
                .header("Authorization", "Bearer " + link.getQuery().substring("token=".length()))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
