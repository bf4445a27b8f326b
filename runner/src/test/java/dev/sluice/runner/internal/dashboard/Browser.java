package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.internal.process.ProcessEnvironment;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Headless Chromium, driven over the WebDriver protocol. It can reach nothing but loopback. */
public final class Browser implements AutoCloseable {
    public static final String TAB = "\uE004";
    public static final String ENTER = "\uE007";
    public static final String RIGHT = "\uE014";
    public static final String DOWN = "\uE015";

    public static final String MARKUP = "<script>window.ran = true</script><img src=x onerror='window.ran = true'>";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern PORT = Pattern.compile("started successfully on port (\\d+)\\.");

    private final Process driver;
    private String session;

    /** Skips the test if there is no browser. */
    public static Browser launch(Path home) throws IOException {
        Programs.require("chromedriver");
        return new Browser(ProcessEnvironment.findProgram("chromedriver").orElseThrow(), home);
    }

    private Browser(Path driverProgram, Path dir) throws IOException {
        Path log = dir.resolve("chromedriver.log");
        ProcessBuilder launch = new ProcessBuilder(driverProgram.toString(), "--port=0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        launch.environment().put("HOME", dir.toString());
        driver = launch.start();
        try {
            Rig.until(() -> PORT.matcher(Files.readString(log)).find());
            session = "http://127.0.0.1:"
                    + PORT.matcher(Files.readString(log))
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group(1) + "/session";
            session += "/"
                    + call("", Map.of("capabilities", Map.of("alwaysMatch", capabilities(dir))))
                            .path("sessionId")
                            .asText();
        } catch (IOException | RuntimeException | AssertionError e) {
            end();
            throw e;
        }
    }

    private static Map<String, Object> capabilities(Path dir) {
        List<String> flags = List.of(
                "--headless",
                // The sandbox can't start as root, which is how containers run.
                "--no-sandbox",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-extensions",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                "--user-data-dir=" + dir.resolve("profile"),
                "--window-size=1400,900");
        return Map.of("goog:chromeOptions", Map.of("args", flags), "goog:loggingPrefs", Map.of("browser", "SEVERE"));
    }

    /** Returns once the page listens for changes. */
    public void open(String url) {
        go(url);
        awaitText("#link", "Live");
    }

    public void go(String url) {
        call("/url", Map.of("url", url));
    }

    public JsonNode run(String script, Object... arguments) {
        return call("/execute/sync", Map.of("script", script, "args", List.of(arguments)));
    }

    public List<String> texts(String selector) {
        List<String> texts = new ArrayList<>();
        run("return [...document.querySelectorAll(arguments[0])].map(it => it.textContent.trim())", selector)
                .forEach(text -> texts.add(text.asText()));
        return texts;
    }

    public void awaitText(String selector, String text) {
        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(String.join("\n", texts(selector)))
                        .as(selector)
                        .contains(text));
    }

    public void click(String selector) {
        JsonNode target = element(selector);
        // The driver's own scrolling would leave it under the header.
        run("arguments[0].scrollIntoView({block: 'nearest'})", target);
        call("/element/" + target.elements().next().asText() + "/click", Map.of());
    }

    /** What the page is asking, before it is confirmed. */
    public String question() {
        return call(HttpRequest.newBuilder(URI.create(session + "/alert/text"))).asText();
    }

    public void reload() {
        call("/refresh", Map.of());
        awaitText("#link", "Live");
    }

    public String value(String selector) {
        return run("return document.querySelector(arguments[0]).value", selector)
                .asText();
    }

    /** Fails if a text that sets {@code window.ran} became part of the page. */
    public void assertNoMarkupTookEffect() {
        assertThat(texts("main script:not([src^='/assets/']), main img")).isEmpty();
        assertThat(run("return window.ran === true").asBoolean()).isFalse();
    }

    public void confirm() {
        call("/alert/accept", Map.of());
    }

    /** Types into whatever has the focus. */
    public void type(String keys) {
        List<Map<String, String>> strokes = keys.chars()
                .mapToObj(Character::toString)
                .flatMap(key ->
                        Stream.of(Map.of("type", "keyDown", "value", key), Map.of("type", "keyUp", "value", key)))
                .toList();
        act("key", strokes);
    }

    void drag(String from, String to) {
        act(
                "pointer",
                List.of(
                        Map.of("type", "pointerMove", "origin", element(from), "x", 0, "y", 0),
                        Map.of("type", "pointerDown", "button", 0),
                        Map.of("type", "pointerMove", "origin", element(from), "x", 10, "y", 10),
                        Map.of("type", "pointerMove", "origin", element(to), "x", 4, "y", 4),
                        Map.of("type", "pointerMove", "origin", element(to), "x", 0, "y", 0),
                        Map.of("type", "pointerUp", "button", 0)));
    }

    /** The script errors and policy violations since the last call. */
    public List<String> errors() {
        List<String> errors = new ArrayList<>();
        for (JsonNode entry : call("/se/log", Map.of("type", "browser"))) {
            if (!entry.path("source").asText().equals("network")) {
                errors.add(entry.path("message").asText());
            }
        }
        return errors;
    }

    private void act(String device, List<?> actions) {
        call("/actions", Map.of("actions", List.of(Map.of("type", device, "id", device, "actions", actions))));
    }

    private JsonNode element(String selector) {
        Rig.until(() -> !texts(selector).isEmpty());
        return call("/element", Map.of("using", "css selector", "value", selector));
    }

    JsonNode call(String path, Map<String, ?> body) {
        return call(HttpRequest.newBuilder(URI.create(session + path))
                .POST(HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString())));
    }

    private static JsonNode call(HttpRequest.Builder request) {
        var response = Served.send(request.timeout(Duration.ofSeconds(90)));
        assertThat(response.statusCode())
                .as("%s: %s", response.uri(), response.body())
                .isEqualTo(200);
        try {
            return JSON.readTree(response.body()).path("value");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            Served.send(HttpRequest.newBuilder(URI.create(session))
                    .timeout(Duration.ofSeconds(60))
                    .DELETE());
        } finally {
            end();
        }
    }

    private void end() {
        driver.descendants().forEach(ProcessHandle::destroyForcibly);
        driver.destroyForcibly().onExit().join();
    }
}
