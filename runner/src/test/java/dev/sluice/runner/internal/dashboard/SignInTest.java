package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest {
    private static final String TITLE = "Unannounced product";

    private static Served site;

    @BeforeAll
    static void serve(@TempDir Path dir) {
        site = Served.pipeline(dir);
        site.awaitState(site.add(TITLE, "Backlog"), "paused");
    }

    @AfterAll
    static void close() {
        site.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/tickets/shop/T-1",
                "/tickets/shop/T-9",
                "/api/tickets",
                "/api/tickets/",
                "/events",
                "/pause",
                "/resume",
                "/projects/shop",
                "/nothing",
                "/assets/",
                "/assets/nothing.js",
                "/assets/../api/tickets",
                "/healthz/more",
                "/api/tickets?/healthz",
                "/?token=",
                "/?token=wrong"
            })
    void withoutTheTokenEveryRouteAndMethodIsRefused(String path) throws IOException {
        for (String method : List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND")) {
            for (String accepted : List.of("*/*", "text/html", "text/event-stream")) {
                HttpRequest.Builder request = site.anonymous(path)
                        .header("Accept", accepted)
                        .method(method, HttpRequest.BodyPublishers.noBody());
                assertThat(status(request)).as("%s for %s", method, accepted).isEqualTo(401);
                assertThat(status(request.header("Origin", site.origin())))
                        .as(method)
                        .isEqualTo(401);
            }
        }
        assertThat(site.sluice.isPaused()).isFalse();
    }

    @Test
    void aRefusalSaysHowToLogIn() {
        var text = Served.send(site.anonymous("/"));
        assertThat(text.body()).contains("sluice web", "Authorization: Bearer");
        assertThat(text.headers().firstValue("WWW-Authenticate").orElseThrow()).startsWith("Bearer");
        assertThat(Served.send(site.anonymous("/?token=nearly-right").header("Accept", "text/html"))
                        .body())
                .contains("<code>sluice web</code>", "name=\"token\"")
                .doesNotContain("nearly-right", TITLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/healthz", "/metrics", "/metrics/", "/assets/theme.css", "/assets/live.js", "/assets/icon.svg"})
    void healthMetricsAndStaticFilesAreOpenToReadAndNameNoTicket(String path) throws IOException {
        var answer = Served.send(site.anonymous(path));

        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.body()).doesNotContain(TITLE, "T-1", site.token());
        assertThat(status(site.anonymous(path).POST(HttpRequest.BodyPublishers.noBody())))
                .isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource({
        "Bearer TOKEN, 200",
        "bearer   TOKEN, 200",
        "Bearer TOKEN0, 401",
        "Bearer, 401",
        "Basic TOKEN, 401",
        "TOKEN, 401"
    })
    void aProgramSendsTheTokenAsABearer(String header, int status) throws IOException {
        assertThat(status(
                        site.anonymous("/api/tickets").header("Authorization", header.replace("TOKEN", site.token()))))
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "/?token=TOKEN, /",
        "/?token=+TOKEN%0A, /",
        "/?%74oken=TOKEN, /",
        "/tickets/shop/T-1?job=2&token=TOKEN, /tickets/shop/T-1?job=2",
        "/?token=TOKEN&q=a%26b+c&show=person, /?q=a%26b%20c&show=person",
        "/?token=http%3A%2F%2F127.0.0.1%3A7070%2F%3Ftoken%3DTOKEN, /",
        "//shop.example/?token=TOKEN, /shop.example/"
    })
    void theLinkSetsACookieAndLeadsToTheSamePageWithoutTheToken(String link, String page) {
        var answer = Served.send(site.anonymous(link.replace("TOKEN", site.token())));

        assertThat(answer.statusCode()).isEqualTo(303);
        assertThat(answer.headers().firstValue("Location")).contains(page);
        assertThat(answer.headers().firstValue("Set-Cookie").orElseThrow()).contains("; HttpOnly", "; SameSite=Lax");
        assertThat(answer.headers().map() + answer.body()).doesNotContain(site.token(), TITLE);
    }

    @Test
    void theTokenInAnAddressOrdersNothing() throws IOException {
        assertThat(status(site.anonymous("/pause?token=" + site.token())
                        .header("Origin", site.origin())
                        .POST(HttpRequest.BodyPublishers.noBody())))
                .isEqualTo(401);
    }

    @Test
    void aProgramThatSendsTheTokenNeedsNoOrigin() throws IOException {
        assertThat(status(site.form("/resume"))).isEqualTo(200);
    }

    @Test
    void theCookieServesTheDashboardsOwnPagesAndNoOthers() throws IOException {
        String cookie = cookie(site.dashboard);
        HttpRequest.Builder read = site.anonymous("/api/tickets").header("Cookie", cookie);
        HttpRequest.Builder write =
                site.anonymous("/resume").header("Cookie", cookie).POST(HttpRequest.BodyPublishers.noBody());

        assertThat(status(read)).isEqualTo(200);
        assertThat(status(read.copy().header("Authorization", "Basic for-a-proxy")))
                .isEqualTo(200);
        assertThat(status(write.copy().header("Origin", site.origin()))).isEqualTo(200);
        assertThat(status(write)).isEqualTo(403);
        assertThat(status(write.header("Origin", "http://127.0.0.1:1"))).isEqualTo(403);
        assertThat(status(read.copy().header("Origin", "http://127.0.0.1:1"))).isEqualTo(403);
        read.header("Sec-Fetch-Site", "same-site");
        assertThat(status(read.copy().header("Sec-Fetch-Dest", "document"))).isEqualTo(200);
        for (String use : List.of("script", "image", "iframe", "empty")) {
            assertThat(status(read.copy().header("Sec-Fetch-Dest", use)))
                    .as(use)
                    .isEqualTo(401);
        }
    }

    @Test
    void theCookieIsNoTokenAndCannotBeProlonged() throws IOException {
        String cookie = cookie(site.dashboard);
        String name = cookie.substring(0, cookie.indexOf('=') + 1);
        String value = cookie.substring(name.length());

        assertThat(status(site.anonymous("/").header("Authorization", "Bearer " + value)))
                .isEqualTo(401);
        assertThat(status(site.anonymous("/?token=" + value))).isEqualTo(401);
        assertThat(status(site.anonymous("/").header("Cookie", name + site.token())))
                .isEqualTo(401);
        assertThat(status(site.anonymous("/").header("Cookie", name + "9" + value)))
                .isEqualTo(401);
        var outdatedLink = Served.send(site.anonymous("/?token=old").header("Cookie", cookie));
        assertThat(outdatedLink.headers().map())
                .containsEntry("location", List.of("/"))
                .doesNotContainKey("set-cookie");
    }

    @Test
    void otherProgramsCookiesDoNotSpoilTheLogin() throws IOException {
        String cookie = cookie(site.dashboard);
        String planted = cookie.replaceFirst("=.*", "=1.0");

        assertThat(status(site.anonymous("/").header("Cookie", "prefs={\"a\": 1}; " + planted + "; " + cookie)))
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"29, 200", "31, 401"})
    void aLoginLastsThirtyDaysAcrossRestartsAndPorts(int days, int status, @TempDir Path state) throws IOException {
        Files.copy(site.tokenFile(), state.resolve("web-token"));
        Activity past = new Activity(site.sluice.projects(), Clock.offset(Clock.systemUTC(), Duration.ofDays(-days)));
        try (Dashboard earlier = Dashboard.start(site.sluice, past, state, 0)) {
            assertThat(status(site.anonymous("/").header("Cookie", cookie(earlier))))
                    .isEqualTo(status);
        }
    }

    @Test
    void aTokenOfTheOperatorsOwnSurvivesItsLink(@TempDir Path state) throws IOException {
        Files.writeString(state.resolve("web-token"), "made+up/with&odd=signs%#?");
        try (Dashboard own =
                Dashboard.start(site.sluice, new Activity(site.sluice.projects(), Clock.systemUTC()), state, 0)) {
            String cookie = cookie(own);

            assertThat(status(HttpRequest.newBuilder(own.address()).header("Cookie", cookie)))
                    .isEqualTo(200);
            assertThat(status(HttpRequest.newBuilder(own.address()
                            .resolve("/?token=" + Links.encode(own.link().toString())))))
                    .isEqualTo(303);
            assertThat(status(site.anonymous("/").header("Cookie", cookie))).isEqualTo(401);
        }
    }

    private static String cookie(Dashboard dashboard) {
        return Served.send(HttpRequest.newBuilder(dashboard.link()))
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .split(";", 2)[0];
    }

    /** Reads no body, since an event stream that was let through would never end. */
    private static int status(HttpRequest.Builder request) throws IOException {
        HttpResponse<InputStream> answer = Served.send(request, HttpResponse.BodyHandlers.ofInputStream());
        answer.body().close();
        return answer.statusCode();
    }
}
