package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.linear.LinearSimulator;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The adapters and the webhook listener inside the shaded jar, against the simulators. */
class ServicesIT {
    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    private String webhooks = "";

    @Test
    void webhooksAloneTakeALinearTicketThroughAGitHubPullRequestToDone() throws Exception {
        Shop shop = new Shop(folder);
        try (LinearSimulator linear = new LinearSimulator(Clock.systemUTC());
                GitHubSimulator github = GitHubSimulator.in(folder.resolve("github"), Clock.systemUTC())) {
            Files.writeString(shop.file("sluice.yaml"), """
                    poll: 1h
                    webhooks: {port: 0}
                    projects:
                      shop:
                        repo: %s
                        sandbox: {enabled: false}
                        agent: {type: command, command: [../agent.sh]}
                        board: {type: linear, team: ENG, label: sluice, endpoint: '%s', token: %s, webhookSecret: %s}
                        forge: {type: github, repository: acme/shop, endpoint: '%s', token: %s, webhookSecret: %s}
                    """.formatted(
                            github.git().path(),
                            linear.endpoint(),
                            LinearSimulator.TOKEN,
                            LinearSimulator.WEBHOOK_SECRET,
                            github.endpoint(),
                            GitHubSimulator.TOKEN,
                            GitHubSimulator.WEBHOOK_SECRET));
            linear.add("Seen by the first poll", "Backlog");
            Running run = processes.startJar(shop.repository.folder(), "run", "--verbose");
            await().atMost(Shop.PATIENCE).until(() -> run.err().contains("Sluice is running"));
            shop.awaitState("paused");
            webhooks = "http://127.0.0.1:" + run.err().replaceFirst("(?s).*webhooks on port (\\d+).*", "$1")
                    + "/webhooks/";

            // Adopting a pull request edits it with PATCH, which a badly shaded jar can't send.
            github.git().commit("agent/eng-1", "start.txt", "begun by a person\n");
            long pull = github.pulls().open("agent/eng-1", "Unfinished", "");
            linear.move("ENG-1", "Todo");
            deliver("linear", linear.takeDeliveries());
            shop.awaitState("pr_open");
            github.pulls().merge(pull);
            assertThat(post("github", new Delivery(Map.of(), "{}"))).isEqualTo(401);
            deliver("github", github.deliveries());
            await().atMost(Shop.PATIENCE).until(() -> linear.column("ENG-1").equals("Done"));
            run.process().destroy();

            Outcome outcome = run.finish();
            assertThat(github.pulls().get(pull).title()).contains("Seen by the first poll");
            assertThat(github.git().files("main")).contains("start.txt", "work.txt");
            assertThat(outcome.ok() + outcome.err()).doesNotContain(LinearSimulator.TOKEN, GitHubSimulator.TOKEN);
        }
    }

    private void deliver(String service, List<Delivery> deliveries) throws Exception {
        assertThat(post(service, deliveries.get(deliveries.size() - 1))).isEqualTo(200);
    }

    private int post(String service, Delivery delivery) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(webhooks + service))
                .POST(HttpRequest.BodyPublishers.ofByteArray(delivery.bytes()));
        delivery.headers().forEach(request::header);
        return HttpClient.newHttpClient()
                .send(request.build(), BodyHandlers.discarding())
                .statusCode();
    }
}
