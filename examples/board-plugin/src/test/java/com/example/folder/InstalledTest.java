package com.example.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the plugin under the release's archive, unpacked in a scratch folder. */
@Timeout(180)
class InstalledTest {
    private static final String TOKEN = "a-made-up-token-for-the-webhook";

    @TempDir
    Path folder;

    @BeforeEach
    void install() throws Exception {
        Files.createDirectory(folder.resolve("sluice"));
        run("tar", "-xzf", System.getProperty("sluice.archive"), "--strip-components=1", "-C", "sluice");
        String plugin = Files.createDirectory(folder.resolve("plugins")).resolve("folder.jar").toString();
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, "cf", plugin, "-C", "target/classes", ".")).isZero();

        for (String column : List.of("Backlog", "Todo", "In Progress", "In Review", "Done")) {
            Files.createDirectories(folder.resolve("cards").resolve(column));
        }
        run("git", "init", "--bare", "--initial-branch=main", "shop.git");
        git("update-ref", "refs/heads/main", git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit-tree", git("write-tree"), "-m", "Begin"));
        Files.copy(Path.of("src/test/resources/agent.sh"), folder.resolve("agent.sh"));
        Files.writeString(folder.resolve("sluice.yaml"), """
                plugins: [plugins]
                poll: 1h
                webhooks: {port: 0}
                projects:
                  shop:
                    repo: shop.git
                    board: {type: folder, path: cards, webhookToken: $FOLDER_TOKEN}
                    agent: {type: command, command: [sh, agent.sh]}
                """);
    }

    @Test
    void aCardIsAnnouncedByTheWebhookAndEndsInDone() throws Exception {
        Files.writeString(folder.resolve("cards/SHOP-1.md"), "# Add a basket\n\nThe token is " + TOKEN + ".\n");
        assertThat(sluice("doctor")).contains("SHOP-1.md is in no column");

        Process engine = start(folder.resolve("sluice/bin/sluice").toString(), "run");
        try (BufferedReader output = engine.inputReader()) {
            String port = output.lines().filter(line -> line.startsWith("Taking webhooks")).findFirst().orElseThrow().replaceAll("\\D", "");
            Files.move(folder.resolve("cards/SHOP-1.md"), folder.resolve("cards/Todo/SHOP-1.md"));
            assertThat(announce(port, "another")).isEqualTo(401);
            assertThat(announce(port, TOKEN)).isEqualTo(200);
            while (Files.notExists(folder.resolve("cards/In Review/SHOP-1.md"))) {
                assertThat(engine.waitFor(50, TimeUnit.MILLISECONDS)).as("the engine has ended").isFalse();
            }
        } finally {
            engine.destroy();
            engine.waitFor();
        }
        sluice("run", "--until-idle");
        sluice("merge", "SHOP-1");
        sluice("run", "--until-idle");

        assertThat(folder.resolve("cards/Done/SHOP-1.md")).exists();
        assertThat(git("show", "main:prompt.txt")).contains("Add a basket", "The token is").doesNotContain(TOKEN);
    }

    private static int announce(String port, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/webhooks/folder"))
                .header("X-Token", token)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }

    private String sluice(String... arguments) throws Exception {
        return run(Stream.concat(Stream.of(folder.resolve("sluice/bin/sluice").toString()), Stream.of(arguments)).toArray(String[]::new));
    }

    private String git(String... arguments) throws Exception {
        return run(Stream.concat(Stream.of("git", "-C", "shop.git"), Stream.of(arguments)).toArray(String[]::new));
    }

    private String run(String... command) throws Exception {
        Process process = start(command);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private Process start(String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put("FOLDER_TOKEN", TOKEN);
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        return builder.start();
    }
}
