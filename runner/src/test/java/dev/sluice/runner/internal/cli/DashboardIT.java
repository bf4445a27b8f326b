package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.internal.cli.Processes.Running;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard as the shaded jar serves it, with the templates and assets that the build packed. */
class DashboardIT {
    private static final Pattern ADDRESS = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/");

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @Test
    void runServesPagesMetricsHealthAndTheJsonOfStatus() throws Exception {
        Shop shop = new Shop(folder);
        shop.configure();
        Files.writeString(shop.file("sluice.yaml"), "web: {port: 0}\n", StandardOpenOption.APPEND);
        shop.sluice("add", "Some day", "--column", "Backlog").ok();

        Running run = processes.startJar(shop.repository.folder(), "run");
        URI site = address(run.errFile());
        shop.awaitState("paused");

        await().atMost(Shop.PATIENCE)
                .untilAsserted(() -> assertThat(new ObjectMapper().readTree(get(site, "api/tickets")))
                        .isEqualTo(shop.sluice("status", "--json").json()));
        assertThat(get(site, "")).contains("Some day");
        assertThat(get(site, "tickets/shop/T-1")).contains("Timeline");
        assertThat(get(site, "assets/live.js")).contains("EventSource");
        assertThat(get(site, "metrics")).contains("sluice_tickets{project=\"shop\",state=\"paused\"} 1.0");
        assertThat(get(site, "healthz")).isEqualTo("ok\n");
        run.process().destroy();
        run.finish().ok();
    }

    @Test
    void theDemoKeepsItsDashboardOpenUntilStopped() throws Exception {
        Running demo = processes.startJar(folder, "demo", "--web", "--port", "0");
        URI site = address(demo.outFile());
        await().atMost(Shop.PATIENCE)
                .until(() -> Files.readString(demo.outFile()).contains("Ctrl-C ends the demo"));

        await().atMost(Shop.PATIENCE).until(() -> get(site, "metrics").contains("state=\"merged\"} 3.0"));
        assertThat(get(site, "healthz")).isEqualTo("ok\n");
        demo.process().destroy();
        assertThat(demo.finish().ok()).contains("The git log of main");
    }

    private static URI address(Path output) {
        return await().atMost(Shop.PATIENCE)
                .until(() -> ADDRESS.matcher(Files.readString(output)).results().findFirst(), Optional::isPresent)
                .map(match -> URI.create(match.group()))
                .orElseThrow();
    }

    private static String get(URI site, String path) throws IOException {
        try (InputStream body = site.resolve(path).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
