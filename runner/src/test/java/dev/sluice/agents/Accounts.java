package dev.sluice.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The programs' token endpoints, behind an operator's proxy that listens on a Unix socket and leads nowhere else. */
final class Accounts implements AutoCloseable {
    /** The proxy's port inside the namespace. */
    static final int PORT = 18081;

    private final Path folder = Files.createTempDirectory("accounts");
    private final Process server;

    Accounts() throws IOException, InterruptedException {
        try (InputStream script = Accounts.class.getResourceAsStream("accounts.cjs")) {
            Files.copy(script, folder.resolve("accounts.cjs"));
        }
        Process openssl =
                start("openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=accounts"
                        + " -addext subjectAltName=DNS:platform.claude.com,DNS:api.anthropic.com");
        assertThat(openssl.waitFor()).isZero();
        server = start("node accounts.cjs socket key certificate");
        await().until(() -> Files.exists(socket()));
    }

    private Process start(String line) throws IOException {
        return new ProcessBuilder(line.split(" "))
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("grants").toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start();
    }

    Path socket() {
        return folder.resolve("socket");
    }

    /** What leads the programs here. Codex's variable must be listed. */
    Map<String, String> variables() {
        return Map.of(
                "HTTPS_PROXY", "http://127.0.0.1:" + PORT,
                "NODE_EXTRA_CA_CERTS", folder.resolve("certificate").toString(),
                "CODEX_REFRESH_TOKEN_URL_OVERRIDE", "http://127.0.0.1:" + PORT + "/token");
    }

    /** The kind of each grant so far, or {@code reused} for a refresh token that came again. */
    List<String> grants() throws IOException {
        return Files.readAllLines(folder.resolve("grants"));
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        Disk.delete(folder);
    }
}
