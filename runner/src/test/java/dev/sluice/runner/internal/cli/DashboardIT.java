package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.internal.cli.Processes.Running;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dashboard as the shaded jar serves it, with the templates and assets that the build packed. */
class DashboardIT {
    private static final Pattern LINK = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/\\?token=[0-9a-f]{64}");

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @Test
    void runServesPagesMetricsHealthAndTheJsonOfStatus() throws Exception {
        Shop shop = shopWithDashboard();
        shop.sluice("add", "Some day", "--column", "Backlog").ok();

        Running run = processes.startJar(shop.repository.folder(), "run");
        awaitRunning(run.errFile());
        URI site = URI.create(shop.sluice("web").ok().strip());
        shop.awaitState("paused");

        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(new ObjectMapper().readTree(get(site, "api/tickets")))
                        .isEqualTo(shop.sluice("status", "--json").json()));
        assertThat(get(site, "/")).contains("Some day");
        assertThat(get(site, "tickets/shop/T-1")).contains("What happened");
        assertThat(get(site, "assets/link.js")).contains("EventSource");
        assertThat(get(site, "assets/turbo.js")).contains("morphElements");
        assertThat(get(site, "assets/highlight.js")).contains("hljs");
        assertThat(get(site, "assets/language-groovy.js")).contains("Groovy");
        assertThat(get(site, "metrics")).contains("sluice_tickets{project=\"shop\",state=\"paused\"} 1.0");
        assertThat(get(site, "healthz")).isEqualTo("ok\n");
        run.process().destroy();
        run.finish().ok();
    }

    @Test
    void theDemoWaitsForItsVisitorAndStaysOpenUntilStopped() throws Exception {
        Running demo = processes.startJar(folder, "demo", "--web", "--port", "0");
        URI site = link(demo.outFile());
        await().atMost(Shop.PATIENCE)
                .until(() -> Files.readString(demo.outFile()).contains("Ctrl-C ends the demo"));

        assertThat(answer(site, "GET / HTTP/1.1")).startsWith("HTTP/1.1 401");
        assertThat(get(site, "/")).contains("No cards yet").doesNotContain("Nothing is moving");

        await().atMost(Shop.PATIENCE.multipliedBy(2))
                .untilAsserted(() -> assertThat(get(site, "metrics"))
                        .contains("state=\"merged\"} 3.0", "sluice_needs_person{project=\"demo\"} 2.0")
                        .doesNotContain("sluice_cost_usd_total{project=\"demo\"} 0.0"));
        assertThat(get(site, "tickets/demo/T-4"))
                .contains("src/discounts.js", "<strong>discount code</strong>", "A code expires as its last day");
        assertThat(get(site, "healthz")).isEqualTo("ok\n");
        assertThat(get(site, "api/tickets")).contains("merged");
        demo.process().destroy();
        assertThat(demo.finish().ok()).contains("The git log of main");
    }

    @Test
    void theTokenReachesNoLogAndOnlyItsOwnFile() throws Exception {
        Shop shop = shopWithDashboard();
        Running run = processes.startJar(shop.repository.folder(), "run", "--verbose");
        awaitRunning(run.errFile());
        String printed =
                processes.startJar(shop.repository.folder(), "web").finish().ok();
        String token = Files.readString(shop.file(".sluice/web-token")).strip();
        URI site = URI.create(printed.strip());
        assertThat(printed).isEqualTo(site.resolve("/") + "?token=" + token + "\n");

        assertThat(answer(site, "GET / HTTP/1.1")).startsWith("HTTP/1.1 401");
        for (String start : List.of(
                "GET /?token=TOKEN HTTP/1.1",
                "GET /%zz?token=TOKEN HTTP/1.1",
                "GET /%00?token=TOKEN HTTP/1.1",
                "GET /?token=TOKEN&q=%zz HTTP/1.1",
                "GET /?token=TOKEN% HTTP/1.1",
                "GET /?token=TOKEN HTTP/9",
                "GET /?token=TOKEN&q=" + "x".repeat(9000) + " HTTP/1.1",
                "GET /?token=TOKEN HTTP/1.1\r\nCookie: a=" + "x".repeat(9000),
                "GET /?token=TOKEN HTTP/1.1\r\nHost: twice",
                "GET /nothing?token=TOKEN HTTP/1.1\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13",
                "GET /nothing HTTP/1.1\r\nAuthorization: Bearer TOKEN",
                "POST /pause?token=TOKEN HTTP/1.1")) {
            assertThat(answer(site, start.replace("TOKEN", token)))
                    .as("%.60s", start)
                    .doesNotStartWith("HTTP/1.1 500")
                    .doesNotContain(token);
        }
        shop.sluice("add", "Greet").ok();
        shop.awaitState("pr_open");
        run.process().destroy();

        Outcome ended = run.finish();
        assertThat(ended.ok() + ended.err())
                .contains(site.resolve("/") + " (`sluice web`")
                .doesNotContain(token);
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> Disk.read(file).orElse("").contains(token)))
                    .containsExactly(shop.file(".sluice/web-token"));
        }
    }

    @ParameterizedTest
    @CsvSource({"run >log, true", "run 2>log, false"})
    @EnabledOnOs(value = OS.LINUX, disabledReason = "script takes other options elsewhere")
    void runPrintsTheLinkOnlyIfThatStreamIsATerminal(String command, boolean printed) throws Exception {
        Programs.require("script");
        Shop shop = shopWithDashboard();
        ProcessBuilder inTerminal = processes.jar(shop.repository.folder());
        inTerminal.environment().put("LAUNCHER", Processes.LAUNCHER.toString());
        inTerminal.environment().put("SHELL", "/bin/sh");
        Running run =
                processes.start(inTerminal.command("script", "-qfec", "exec \"$LAUNCHER\" " + command, "/dev/null"));
        try {
            Path errors = printed ? run.outFile() : shop.file("log");
            awaitRunning(errors);

            String link = shop.sluice("web").ok().strip();
            assertThat(Files.readString(errors).contains(link)).isEqualTo(printed);
            assertThat(Files.readString(shop.file("log"))).doesNotContain("token=");
        } finally {
            run.process().children().forEach(ProcessHandle::destroy);
        }
        run.finish().ok();
    }

    @Test
    void webSaysWhyThereIsNoLinkAndDeletingTheTokenChangesItAtTheNextStart() throws Exception {
        Shop shop = new Shop(folder);
        shop.configure();
        assertThat(shop.sluice("web").failed(2)).contains("the dashboard is off", "web: {port: 7070}");
        Files.writeString(shop.file("sluice.yaml"), "web: {port: 0}\n", StandardOpenOption.APPEND);
        assertThat(shop.sluice("web").failed(1)).contains("no dashboard is running");
        assertThat(shop.file(".sluice")).doesNotExist();

        Running first = processes.startJar(shop.repository.folder(), "run");
        awaitRunning(first.errFile());
        URI before = URI.create(shop.sluice("web").ok().strip());
        Files.delete(shop.file(".sluice/web-token"));
        assertThat(shop.sluice("web").failed(1)).contains("web-token was changed or deleted", "Restart");
        first.process().destroyForcibly().waitFor();
        assertThat(shop.sluice("web").failed(1)).contains("no dashboard is running");

        awaitRunning(processes.startJar(shop.repository.folder(), "run").errFile());
        URI after = URI.create(shop.sluice("web").ok().strip());
        assertThat(answer(after, "GET /?" + before.getQuery() + " HTTP/1.1")).startsWith("HTTP/1.1 401");
        assertThat(answer(after, "GET /?" + after.getQuery() + " HTTP/1.1")).startsWith("HTTP/1.1 303");

        shop.configure("board: {type: linear, team: ENG, label: sluice, token: $UNSET}");
        assertThat(shop.sluice("web").ok().strip()).isEqualTo(after.toString());
    }

    @Test
    void aShortTokenStopsTheRunBeforeAnyJob() throws Exception {
        Shop shop = shopWithDashboard();
        shop.sluice("add", "Greet").ok();
        Files.writeString(shop.file(".sluice/web-token"), "1234\n");

        assertThat(processes.startJar(shop.repository.folder(), "run").finish().failed(2))
                .contains("web-token must hold");
        assertThat(shop.sluice("status", "--json").json()).isEmpty();
    }

    @Test
    void aDemoThatIsKeptLeavesItsTokenOutOfALog() throws Exception {
        Running demo = processes.startJar(folder, "demo", "--web", "--port", "0", "--dir", "kept");
        await().atMost(Shop.PATIENCE)
                .until(() -> Files.readString(demo.outFile()).contains("Ctrl-C ends the demo"));
        String advice = Pattern.compile("sluice web --config (.*?)\\)")
                .matcher(Files.readString(demo.outFile()))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        URI site = URI.create(
                Shop.run(folder, false, "web", "--config", advice).ok().strip());

        await().atMost(Shop.PATIENCE).until(() -> get(site, "api/tickets").contains("T-1"));
        demo.process().destroy();
        assertThat(demo.finish().ok()).doesNotContain(token(site));
    }

    private Shop shopWithDashboard() throws IOException {
        Shop shop = new Shop(folder);
        shop.configure();
        Files.writeString(shop.file("sluice.yaml"), "web: {port: 0}\n", StandardOpenOption.APPEND);
        return shop;
    }

    private static void awaitRunning(Path errors) {
        await().atMost(Shop.PATIENCE).until(() -> Disk.read(errors).orElse("").contains("Sluice is running"));
    }

    private static String token(URI link) {
        return link.getQuery().substring("token=".length());
    }

    /** By hand, since the JDK's clients send nothing malformed. */
    private static String answer(URI site, String start) throws IOException {
        try (Socket socket = new Socket(site.getHost(), site.getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream()
                    .write((start + "\r\nHost: localhost\r\nConnection: close\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static URI link(Path output) {
        return await().atMost(Shop.PATIENCE)
                .until(() -> LINK.matcher(Files.readString(output)).results().findFirst(), Optional::isPresent)
                .map(match -> URI.create(match.group()))
                .orElseThrow();
    }

    private static String get(URI site, String path) throws IOException {
        URLConnection request = site.resolve(path).toURL().openConnection();
        request.setRequestProperty("Authorization", "Bearer " + token(site));
        try (InputStream body = request.getInputStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
