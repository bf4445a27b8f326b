package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SameSiteTest {
    private static Served site;

    @BeforeAll
    static void serve(@TempDir Path dir) {
        site = Served.pipeline(dir);
    }

    @AfterAll
    static void close() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:7070, 200",
        "LOCALHOST, 200",
        "127.0.0.1:9, 200",
        "[::1]:7070, 200",
        "shop.example, 403",
        "localhost.shop.example:7070, 403",
        "127.0.0.1.shop.example, 403"
    })
    void answersOnlyToLoopbackNames(String host, int status) throws IOException {
        for (String path : List.of("/", "/api/tickets", "/metrics", "/events")) {
            // The JDK's client won't send a Host of the caller's choosing.
            try (Socket socket = new Socket(
                    InetAddress.getLoopbackAddress(), site.dashboard.address().getPort())) {
                socket.setSoTimeout(60_000);
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nAuthorization: Bearer "
                                        + site.token() + "\r\nAccept: text/event-stream\r\n\r\n")
                                .getBytes(StandardCharsets.UTF_8));
                var answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
                assertThat(answer.readLine()).as(path).startsWith("HTTP/1.1 " + status);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "http://shop.example", "http://127.0.0.1:1", "http://127.0.0.1"})
    void takesNoWriteFromAnotherOrigin(String origin) {
        for (String path : List.of("/pause", "/resume", "/projects/shop", "/tickets/shop/T-1")) {
            var form = site.form(path, "title", "Unwanted", "action", "stop");
            assertThat(Served.send(form.header("Origin", origin)).statusCode())
                    .as(path)
                    .isEqualTo(403);
        }
        assertThat(site.sluice.isPaused()).isFalse();
        assertThat(site.board().cards()).isEmpty();
    }

    @Test
    void aLinkChangesNothing() {
        assertThat(site.get("/pause").statusCode()).isEqualTo(404);
        assertThat(site.sluice.isPaused()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/assets/live.js", "/nothing"})
    void everyAnswerForbidsInlineCodeAndFraming(String path) {
        assertThat(site.get(path)
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }
}
