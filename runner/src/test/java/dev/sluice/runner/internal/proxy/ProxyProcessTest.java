package dev.sluice.runner.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.eclipse.jetty.proxy.ProxyHandler;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded jar as a process. Each test plays both the job and the server, which is on loopback. */
@Timeout(120)
class ProxyProcessTest {
    private static final String LOGIN = Base64.getEncoder().encodeToString("me:s3c@ret".getBytes(ISO_8859_1));
    private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
    private static final List<Process> PROCESSES = new ArrayList<>();

    @TempDir
    static Path folder;

    private static ServerSocketChannel server;
    private static ServerSocketChannel upstream;
    private static String origin;

    @BeforeAll
    static void start() throws Exception {
        try (InputStream jar = ProxyMain.class.getResourceAsStream("/dev/sluice/runner/internal/sandbox/proxy.jar")) {
            Files.copy(jar, folder.resolve("proxy.jar"));
        }
        // The only names that the proxy can resolve. The server is at the second of this one's addresses.
        Files.writeString(folder.resolve("hosts"), "127.0.0.2 two.test\n127.0.0.1 two.test\n");
        server = listen();
        upstream = listen();
        origin = "localhost:" + port(server);
        launch("direct", Map.of(), origin, "two.test:" + port(server));
        launch("chained", Map.of("ALL_PROXY", "me:s3c%40ret@127.0.0.1:" + port(upstream) + "/"), origin);
    }

    @AfterAll
    static void stop() throws Exception {
        for (Process process : PROCESSES) {
            process.destroyForcibly().waitFor();
        }
        server.close();
        upstream.close();
    }

    @Test
    void jettysModulesHaveOneVersion() {
        assertThat(ProxyHandler.class.getPackage().getImplementationVersion())
                .isNotNull()
                .isEqualTo(Server.class.getPackage().getImplementationVersion());
    }

    @Test
    void aServerMaySpeakFirstAndHalfClose() throws Exception {
        for (int i = 0; i < 200; i++) {
            try (Wire job = ask("direct", "CONNECT " + origin + " HTTP/1.0\r\n\r\n");
                    Wire far = accept(server)) {
                far.send("hello").channel().shutdownOutput();
                assertThat(job.head()).startsWith("HTTP/1.1 200");
                assertThat(job.rest()).isEqualTo("hello");
                job.send("bye").channel().shutdownOutput();
                assertThat(far.rest()).isEqualTo("bye");
            }
        }
    }

    @Test
    void aJobMaySpeakEarlyAndHalfClose() throws Exception {
        try (Wire job = ask("direct", "CONNECT two.test:" + port(server) + " HTTP/1.0\r\n\r\nearly")) {
            job.channel().shutdownOutput();
            try (Wire far = accept(server)) {
                assertThat(far.rest()).isEqualTo("early");
                far.send("late");
            }
            assertThat(job.rest()).startsWith("HTTP/1.1 200").endsWith("\r\n\r\nlate");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONNECT %s HTTP/1.0\r\n\r\n", ""})
    void largeBodiesArriveIntactBothWays(String connect) throws Exception {
        byte[] bytes = new byte[12 << 20];
        new Random(1).nextBytes(bytes);
        String body = new String(bytes, ISO_8859_1);
        String length = "Content-Length: " + bytes.length + "\r\n\r\n";
        try (Wire job = ask("direct", connect.replace("%s", origin) + request("PUT", origin, "/") + length);
                Wire far = accept(server)) {
            if (!connect.isEmpty()) {
                job.head();
            }
            FutureTask<Wire> echo = new FutureTask<>(() -> {
                far.head();
                return far.send("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n" + length + far.read(bytes.length));
            });
            new Thread(echo).start();
            job.send(body);
            assertThat(job.head()).contains("Content-Encoding: gzip");
            assertThat(job.read(bytes.length).equals(body)).isTrue();
            echo.get();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/@scope%2fname", "//a//b", "/a/%2e%2e/b/../c;d=e", "/a|b{c}?q=100%&r=[1]+%zz", "/%25%ff?", "/"})
    void aPathArrivesUnchanged(String path) throws Exception {
        try (Wire job = ask("direct", request("GET", origin, path) + "\r\n");
                Wire far = accept(server)) {
            assertThat(far.head()).startsWith("GET " + path + " HTTP/1.1\r\n");
            far.send(OK);
            assertThat(job.head() + job.read(2)).isEqualTo(OK);
        }
    }

    @Test
    void headersArriveUnchangedWithNoCookieKeptAndNoRedirectFollowed() throws Exception {
        String host = "two.test:" + port(server);
        String large = "X-Large: " + "x".repeat(50_000) + "\r\n";
        String sent = "Content-Type: text/plain; charset=utf-8\r\n" + large + "Content-Length: 0\r\n";
        String answer = "HTTP/1.1 302 Found\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\nLocation: /next\r\n"
                + "Set-Cookie: a=1\r\nSet-Cookie: b=2\r\n" + sent + "\r\n";
        try (Wire job = ask("direct", "")) {
            for (int i = 0; i < 2; i++) {
                job.send(request("GET", host, "/") + sent + "Proxy-Connection: keep-alive\r\n\r\n");
                try (Wire far = accept(server)) {
                    assertThat(far.head())
                            .isEqualTo("GET / HTTP/1.1\r\nHost: " + host + "\r\n" + sent + "Connection: close\r\n\r\n");
                    far.send(answer);
                    assertThat(job.head()).isEqualTo(answer);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HEAD 200", "GET 304"})
    void anAnswerMayGiveALengthAndNoBody(String exchange) throws Exception {
        String[] parts = exchange.split(" ", -1);
        try (Wire job = ask("direct", request(parts[0], origin, "/") + "\r\n");
                Wire far = accept(server)) {
            far.head();
            far.send("HTTP/1.1 " + parts[1] + " X\r\nContent-Length: 77\r\n\r\n");
            assertThat(job.head()).startsWith("HTTP/1.1 " + parts[1]).contains("Content-Length: 77");
        }
    }

    @Test
    void anUploadDoesNotWaitForAServerThatIgnoresExpect() throws Exception {
        String headers = "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n";
        try (Wire job = ask("direct", request("POST", origin, "/") + headers);
                Wire far = accept(server)) {
            assertThat(job.head()).startsWith("HTTP/1.1 100");
            job.send("4\r\npack\r\n0\r\n\r\n");
            assertThat(far.until("0\r\n\r\n")).contains("pack").doesNotContain("Content-Type");
            far.send(OK);
            assertThat(job.head()).startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void eventsArriveAsTheyAreSentAndACutStreamLooksCut() throws Exception {
        try (Wire job = ask("direct", request("GET", origin, "/") + "\r\n")) {
            try (Wire far = accept(server)) {
                far.head();
                far.send("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
                assertThat(job.head()).contains("text/event-stream");
                far.send("9\r\ndata: 1\n\n\r\n");
                assertThat(job.until("\n\n")).contains("data: 1");
            }
            assertThat(job.rest()).isBlank();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONNECT %s HTTP/1.0\r\n\r\n", ""})
    void manyConnectionsAreOpenAtOnce(String connect) throws Exception {
        List<Wire> jobs = new ArrayList<>();
        List<Wire> fars = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            jobs.add(ask("direct", connect.replace("%s", origin) + request("GET", origin, "/") + "\r\n"));
        }
        while (fars.size() < jobs.size()) {
            fars.add(accept(server));
        }
        for (Wire far : fars) {
            far.head();
            far.send(OK).close();
        }
        for (Wire job : jobs) {
            try (job) {
                assertThat(job.until("\r\n\r\nok")).startsWith("HTTP/1.1 200");
            }
        }
    }

    @Test
    void socatCanUseATunnel() throws Exception {
        Programs.require("socat");
        try (ServerSocketChannel relay = listen()) {
            Process socat = new ProcessBuilder(
                            "socat", "-u", "PROXY:127.0.0.1:" + origin + ",proxyport=" + port(relay), "-")
                    .start();
            PROCESSES.add(socat);
            try (Wire inside = accept(relay);
                    Wire job = ask("direct", inside.head())) {
                accept(server).send("hello").close();
                inside.send(job.rest());
            }
            assertThat(socat.getInputStream()).hasContent("hello");
        }
    }

    @Test
    void aRefusalNamesTheSettingAndIsLoggedOnce() throws Exception {
        try (ServerSocketChannel unlisted = listen()) {
            launch("refusing", Map.of(), origin);
            String host = "127.0.0.1:" + port(unlisted);
            String line = "Sluice's sandbox refused " + host + ", an address of this machine. To allow it, add " + host
                    + " to sandbox.hosts.\n";
            for (String request : List.of(
                    "CONNECT " + host + " HTTP/1.0\r\n\r\n",
                    "CONNECT " + host + " HTTP/1.1\r\nHost: " + origin + "\r\n\r\n",
                    "GET http://" + host + "/private HTTP/1.1\r\nHost: " + origin + "\r\n\r\n",
                    "GET /private HTTP/1.1\r\nHost: " + host + "\r\n\r\n")) {
                assertThat(answer("refusing", request))
                        .startsWith("HTTP/1.1 403")
                        .endsWith("\r\n\r\n" + line);
            }
            assertThat(answer("refusing", "nonsense\r\n\r\n")).startsWith("HTTP/1.1 400");

            assertThat(log("refusing")).isEqualTo(line);
            unlisted.configureBlocking(false);
            assertThat(unlisted.accept()).isNull();
        }
    }

    @Test
    void failuresAreExplainedAndTheLogIsBounded() throws Exception {
        // Bound but not listening, so that connecting fails and nothing else can take the port.
        try (SocketChannel deaf =
                SocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            String host = "127.0.0.1:" + deaf.socket().getLocalPort();
            launch("failing", Map.of(), host);
            assertThat(answer("failing", request("GET", host, "/private") + "\r\n"))
                    .isEmpty();
            assertThat(log("failing")).contains("could not reach " + host);
            assertThat(answer("failing", "CONNECT " + host + " HTTP/1.0\r\n\r\n"))
                    .startsWith("HTTP/1.1 502")
                    .contains("could not reach " + host);
            assertThat(log("failing")).hasLineCount(1).doesNotContain("private");
        }
        for (int i = 0; i < 2 * FailureNotices.MOST_LINES; i++) {
            assertThat(answer("failing", "CONNECT n" + i + ".test:443 HTTP/1.0\r\n\r\n"))
                    .contains("doesn't resolve");
        }
        assertThat(log("failing")).hasLineCount(FailureNotices.MOST_LINES + 1);
    }

    @Test
    void aTunnelGoesThroughTheUpstreamWithItsPassword() throws Exception {
        try (Wire job = ask("chained", "CONNECT registry.test:443 HTTP/1.0\r\n\r\n");
                Wire far = accept(upstream)) {
            assertThat(far.head())
                    .startsWith("CONNECT registry.test:443 HTTP/1.1\r\n")
                    .contains("Proxy-Authorization: Basic " + LOGIN + "\r\n");
            far.send("HTTP/1.0 200 Connected\r\nX-Seen: " + LOGIN + "\r\n\r\nhello")
                    .close();
            assertThat(job.rest()).endsWith("\r\n\r\nhello").doesNotContain(LOGIN);
        }
    }

    @Test
    void plainHttpGoesThroughTheUpstreamWithItsPassword() throws Exception {
        try (Wire job = ask(
                        "chained", request("GET", "registry.test", "/@a%2fb?c") + "Proxy-Authorization: mine\r\n\r\n");
                Wire far = accept(upstream)) {
            assertThat(far.head())
                    .startsWith("GET http://registry.test/@a%2fb?c HTTP/1.1\r\nHost: registry.test\r\n")
                    .contains("Proxy-Authorization: Basic " + LOGIN + "\r\n")
                    .doesNotContain("mine");
            far.send(OK);
            assertThat(job.head() + job.read(2)).isEqualTo(OK);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONNECT 407 502", "CONNECT 403 502", "GET 407 none", "GET 403 403", "GET 503 503"})
    void anUpstreamsErrorPageDoesNotReachTheJob(String exchange) throws Exception {
        String[] parts = exchange.split(" ", -1);
        String target = parts[0].equals("GET") ? "http://registry.test/" : "registry.test:443";
        try (Wire job = ask("chained", parts[0] + " " + target + " HTTP/1.0\r\n\r\n");
                Wire far = accept(upstream)) {
            String page = far.head();
            far.send("HTTP/1.1 " + parts[1] + " No\r\nX-Seen: " + LOGIN + "\r\nContent-Length: " + page.length()
                    + "\r\n\r\n" + page);
            assertThat(job.rest())
                    .matches(parts[2].equals("none") ? "" : "(?s)HTTP/1.1 " + parts[2] + ".*")
                    .doesNotContain(LOGIN);
        }
        assertThat(log("chained")).doesNotContain(LOGIN, "s3c");
    }

    @Test
    void theUpstreamGetsNoTraceNoRequestForItselfAndNothingForLoopback() throws Exception {
        assertThat(answer("chained", request("TRACE", "registry.test", "/") + "\r\n"))
                .startsWith("HTTP/1.1 403");
        assertThat(answer("chained", request("GET", "127.0.0.1:" + port(upstream), "/") + "\r\n"))
                .startsWith("HTTP/1.1 403");
        try (Wire job = ask("chained", request("GET", origin, "/") + "\r\n");
                Wire far = accept(server)) {
            assertThat(far.head()).doesNotContain(LOGIN);
            far.send(OK);
            assertThat(job.head()).startsWith("HTTP/1.1 200");
        }
    }

    private static void launch(String name, Map<String, String> environment, String... allowed) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(
                java, "-XX:TieredStopAtLevel=1", "-Xmx64m", "-Djdk.net.hosts.file=hosts", "-jar", "proxy.jar", name));
        command.addAll(List.of(allowed));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        PROCESSES.add(builder.start());
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(folder.resolve(name)));
    }

    private static String log(String proxy) throws IOException {
        return Files.readString(folder.resolve(proxy + ".log"));
    }

    private static String request(String method, String host, String path) {
        return method + " http://" + host + path + " HTTP/1.1\r\nHost: " + host + "\r\n";
    }

    private static Wire ask(String proxy, String request) throws IOException {
        return new Wire(SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(proxy)))).send(request);
    }

    private static String answer(String proxy, String request) throws IOException {
        try (Wire job = ask(proxy, request)) {
            return job.rest();
        }
    }

    private static ServerSocketChannel listen() throws IOException {
        return ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
    }

    private static Wire accept(ServerSocketChannel listener) throws IOException {
        // The channel's own accept would close it for every later test if one timed out.
        listener.socket().setSoTimeout(30_000);
        return new Wire(listener.socket().accept().getChannel());
    }

    private static int port(ServerSocketChannel listener) {
        return listener.socket().getLocalPort();
    }
}
