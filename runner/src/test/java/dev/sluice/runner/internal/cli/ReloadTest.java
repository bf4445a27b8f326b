package dev.sluice.runner.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.simulators.chat.SlackSimulator;
import dev.sluice.simulators.linear.LinearSimulator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Runnable> signal = new CompletableFuture<>();
    private CompletableFuture<Integer> run = CompletableFuture.completedFuture(0);

    @TempDir
    Path folder;

    private Shop shop;

    @BeforeEach
    void openShop() throws IOException {
        shop = new Shop(folder);
    }

    @AfterEach
    void end() throws Exception {
        try {
            shop.release();
            stop();
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void aJobAndTheServersCarryOnAndALoweredBudgetHolds() throws Exception {
        shop.configure("budget: {usdPerDay: 20}", "forge: {checkCommand: 'true'}");
        edit("poll:", "web: {port: 0}\nwebhooks: {port: 0}\npoll:");
        shop.sluice("add", "First").ok();
        shop.hold();
        start();
        shop.awaitCall("T-1 develop");
        URI dashboard = dashboard();
        String counted = get(dashboard.resolve("metrics"))
                .lines()
                .filter(line -> line.matches("sluice_transitions_total.* 1\\.0"))
                .findFirst()
                .orElseThrow();

        edit("usdPerDay: 20", "usdPerDay: 0.1");
        edit("projects:", "projects:\n  blog: {repo: ., sandbox: {enabled: false}}");
        await().atMost(Shop.PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> {
            assertThat(StateFolder.open(shop.file(".sluice")).lockForEngine(Duration.ZERO))
                    .isEmpty();
            return printed().contains("projects.blog.repo: (not set) -> .");
        });
        assertThat(printed()).contains("Reloaded sluice.yaml", "projects.shop.budget.usdPerDay: 20 -> 0.1");
        assertThat(shop.agentIsAlive()).isTrue();
        eventually(() -> assertThat(get(dashboard.resolve("metrics")))
                .contains(counted, "project=\"blog\"", "sluice_jobs_running{project=\"shop\"} 1.0"));

        shop.release();
        eventually(() -> assertThat(outages(Outage.Kind.DAY_BUDGET)).hasSize(1));
        eventually(() ->
                assertThat(get(dashboard.resolve("metrics"))).contains("sluice_jobs_running{project=\"shop\"} 0.0"));
        assertThat(shop.calls()).containsExactly("T-1 develop");
        assertThat(printed()).containsOnlyOnce("The dashboard is at").containsOnlyOnce("Taking webhooks");
    }

    @Test
    void aMistakeIsAlertedOnceAndStandsUntilItIsMendedInTheFileOrOutsideIt() throws Exception {
        try (LinearSimulator linear = new LinearSimulator(Clock.systemUTC());
                SlackSimulator slack = new SlackSimulator(Clock.systemUTC());
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            shop.configure(
                    "board: {type: linear, team: ENG, label: sluice, endpoint: '%s', token: %s}"
                            .formatted(linear.endpoint(), LinearSimulator.TOKEN),
                    "slack: {webhook: '%s'}".formatted(slack.webhook()));
            Path link = shop.file("sluice.yaml");
            Files.createSymbolicLink(link, Files.move(link, folder.resolve("real.yaml")));
            String good = Files.readString(link);
            start();

            List<Map.Entry<String, String>> mistakes = List.of(
                    Map.entry(good.substring(0, good.indexOf("    board")), "needs a restart"),
                    Map.entry(good.replace(LinearSimulator.TOKEN, "$UNSET"), "$UNSET, which isn't set"),
                    Map.entry(good.replace(LinearSimulator.TOKEN, "lin_api_mistyped"), "fails with the new settings"),
                    Map.entry(good + "web: {port: " + taken.getLocalPort() + "}\n", "web can't listen"),
                    Map.entry(good + "    statuses: {inReview: Legal}\n", "no column called 'Legal'"));
            for (Map.Entry<String, String> mistake : mistakes) {
                Files.writeString(link, mistake.getKey());
                eventually(() -> assertThat(slack.messages()).last().asString().contains(mistake.getValue()));
                assertThat(outages(Outage.Kind.BAD_CONFIGURATION))
                        .singleElement()
                        .asString()
                        .contains("was not reloaded", mistake.getValue());
            }
            assertThat(shop.sluice("status").ok()).contains("was not reloaded", "Legal");
            linear.addState("Legal", "started");
            eventually(() -> assertThat(outages(Outage.Kind.BAD_CONFIGURATION)).isEmpty());
            assertThat(printed()).contains("projects.shop.statuses.inReview: (not set) -> Legal");

            Path target = Files.move(link, folder.resolve("link aside"));
            eventually(() -> assertThat(slack.messages()).last().asString().contains("is gone"));
            Files.writeString(target, "# a comment\n" + Files.readString(target));
            Files.move(target, link);
            eventually(() -> assertThat(outages(Outage.Kind.BAD_CONFIGURATION)).isEmpty());

            assertThat(slack.messages()).hasSize(mistakes.size() + 1);
            assertThat(printed()).containsOnlyOnce("Reloaded").doesNotContain("lin_api_");
        }
    }

    @Test
    void aReplacedSecretStaysOneAndAnIdleRunReloadsToo() throws Exception {
        try (LinearSimulator linear = new LinearSimulator(Clock.systemUTC())) {
            shop.configure("board: {type: linear, team: ENG, label: sluice, endpoint: '%s', token: %s}"
                    .formatted(linear.endpoint(), LinearSimulator.TOKEN));
            linear.add("First", "Todo");
            shop.hold();
            launch("run", "--until-idle");
            shop.awaitCall("ENG-1 develop");

            edit(LinearSimulator.TOKEN, LinearSimulator.OAUTH_TOKEN);
            eventually(() -> assertThat(printed()).contains("projects.shop.board.token: (a secret) -> (a secret)"));
            linear.add("Second", "It was " + LinearSimulator.TOKEN, "Todo");
            shop.awaitCall("ENG-2 develop");

            assertThat(shop.lastPrompt("develop")).contains("It was (a board, forge or chat secret)");
            shop.release();
            assertThat(run.get(Shop.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isZero();
            assertThat(shop.calls()).doesNotHaveDuplicates().hasSize(4);
        }
    }

    @Test
    void aHookAndAMergeThatAreUnderWayOutlastAReload() throws Exception {
        Path gate = folder.resolve("gate");
        Path began = folder.resolve("began");
        String waits = "echo >>%s; while [ -e %s ]; do sleep 0.1; done".formatted(began, gate);
        shop.configure("forge: {checkCommand: '" + waits + "'}", "hooks: {afterCreate: '" + waits + "'}");
        edit("poll:", "web: {port: 0}\npoll:");
        shop.sluice("add", "First").ok();
        Files.createFile(gate);
        start();
        eventually(() -> assertThat(began).exists());

        edit("poll: 1s", "poll: 2s");
        eventually(() -> assertThat(printed()).contains("poll: 1s -> 2s"));
        assertThat(Files.readAllLines(began)).hasSize(1);
        Files.delete(gate);
        shop.awaitState("pr_open");
        assertThat(shop.calls()).containsExactly("T-1 develop", "T-1 review");

        // The base moves, so the merge has a check of its own to wait for.
        Files.createFile(gate);
        shop.repository.git("commit", "--allow-empty", "-m", "Move on");
        String head = shop.repository.git("rev-parse", "agent/t-1");
        eventually(() -> assertThat(post("tickets/shop/T-1", "action=merge&head=" + head))
                .isEqualTo(202));
        edit("poll: 2s", "poll: 3s");
        eventually(() -> assertThat(printed()).contains("poll: 2s -> 3s"));
        edit("projects:", "projects:\n  blog: {repo: ., sandbox: {enabled: false}}");
        eventually(() -> assertThat(printed()).contains("waits for a merge"));
        Files.delete(gate);
        eventually(() -> assertThat(shop.repository.files("main")).contains("work.txt"));
    }

    private void start() {
        launch("run");
        eventually(() -> assertThat(printed()).contains("Sluice is running"));
    }

    private void launch(String... args) {
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(), printed, printed, false, Map.of(), shop.file("."), signal::complete);
        run = CompletableFuture.supplyAsync(() -> Main.run(terminal, args), threads);
    }

    private void stop() throws Exception {
        threads.execute(signal.getNow(() -> {}));
        assertThat(run.get(Shop.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(printed())
                .isZero();
    }

    /** Saves as most editors do, by renaming a draft. */
    private void edit(String was, String is) throws IOException {
        Path file = shop.file("sluice.yaml");
        Path draft = Files.writeString(
                folder.resolve("draft"), Files.readString(file).replace(was, is));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private List<String> outages(Outage.Kind kind) {
        try (Database database = StateFolder.open(shop.file(".sluice")).connect()) {
            return Queries.on(database, Queries::outages).stream()
                    .filter(outage -> outage.kind() == kind)
                    .map(Outage::reason)
                    .toList();
        }
    }

    private String printed() {
        return printed.toString(UTF_8);
    }

    private URI dashboard() {
        return URI.create(printed().replaceFirst("(?s).*dashboard is at (\\S+).*", "$1"));
    }

    private int post(String path, String form) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(dashboard().resolve(path))
                .header(
                        "Authorization",
                        "Bearer "
                                + Files.readString(shop.file(".sluice/web-token"))
                                        .strip())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .header("Accept", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private static String get(URI address) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }

    /** A dashboard that is starting again refuses a connection. */
    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30))
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(assertion);
    }
}
