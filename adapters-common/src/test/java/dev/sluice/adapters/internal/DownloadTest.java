package dev.sluice.adapters.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DownloadTest {
    private static final byte[] FILE = {0, -1, -2, 13, 10};

    private final List<HttpServer> servers = new ArrayList<>();
    private final List<String> tokens = new CopyOnWriteArrayList<>();
    private Http http = Http.to("Files").header("Authorization", "token");

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void credentialsStayWithTheFirstServer(int status) throws IOException {
        URI storage = serve(exchange -> reply(exchange, 200, FILE));
        URI service = serve(exchange -> redirect(exchange, status, tokens.size() == 1 ? "/next" : storage.toString()));

        assertThat(http.download(service, FILE.length, target -> true)).isEqualTo(FILE);
        assertThat(tokens).containsExactly("token", "token", "none");
    }

    @Test
    void aRedirectThatIsNotAllowedIsNotFollowed() throws IOException {
        URI storage = serve(exchange -> reply(exchange, 200, FILE));
        URI service = serve(exchange -> redirect(exchange, 302, storage.toString()));

        assertThat(failure(service, 9, target -> false).kind()).isEqualTo(Kind.REJECTED);
        assertThat(tokens).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"/again?signature, 6", "not a URL?signature, 1", "mailto:signature, 1", "/a/%2e%2e/b?signature, 1"})
    void aRedirectThatLeadsNowhereIsRejected(String location, int requests) throws IOException {
        URI service = serve(exchange -> redirect(exchange, 302, location));

        assertThat(failure(service, 9, target -> true).kind()).isEqualTo(Kind.REJECTED);
        assertThat(tokens).hasSize(requests);
    }

    @ParameterizedTest
    @CsvSource({
        "206, REJECTED",
        "401, REJECTED",
        "403, REJECTED",
        "404, REJECTED",
        "408, UNAVAILABLE",
        "429, RATE_LIMITED",
        "502, UNAVAILABLE"
    })
    void aStatusSaysWhetherToTryAgain(int status, Kind kind) throws IOException {
        URI service = serve(exchange -> reply(exchange, status, "bad signature".getBytes(UTF_8)));

        assertThat(failure(service, 99, target -> true).kind()).isEqualTo(kind);
    }

    @Test
    void aFileThatIsSaidToBeTooLargeIsNotWaitedFor() throws IOException {
        URI service = serve(exchange -> {
            exchange.sendResponseHeaders(200, 10);
            exchange.getResponseBody().flush();
        });

        assertThat(failure(service, 9, target -> true)).hasMessageContaining("limit of 9 bytes");
    }

    @Test
    void anEndlessFileIsHungUpOn() throws IOException {
        var hungUp = new CompletableFuture<IOException>();
        URI service = serve(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try {
                while (true) {
                    exchange.getResponseBody().write(new byte[8192]);
                }
            } catch (IOException e) {
                hungUp.complete(e);
            }
        });

        assertThat(failure(service, 100_000, target -> true).kind()).isEqualTo(Kind.REJECTED);
        assertThat(hungUp).succeedsWithin(Duration.ofSeconds(10));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatStallsOrBreaksOffIsNotTakenForWhole(boolean breaksOff) throws IOException {
        http = http.timeout(Duration.ofMillis(300));
        URI service = serve(exchange -> {
            exchange.sendResponseHeaders(200, 9);
            exchange.getResponseBody().write(FILE);
            exchange.getResponseBody().flush();
            if (breaksOff) {
                throw new IOException("The server hangs up");
            }
        });

        assertThat(failure(service, 9, target -> true).kind()).isEqualTo(Kind.UNAVAILABLE);
    }

    private ServiceException failure(URI address, int limit, Predicate<URI> mayRedirectTo) {
        var failure = catchThrowableOfType(ServiceException.class, () -> http.download(address, limit, mayRedirectTo));
        assertThat(failure).hasMessageNotContaining("signature").hasNoCause();
        return failure;
    }

    private URI serve(HttpHandler handler) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", exchange -> {
            tokens.add(exchange.getRequestHeaders()
                    .getOrDefault("Authorization", List.of("none"))
                    .get(0));
            handler.handle(exchange);
        });
        server.start();
        servers.add(server);
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/file?signature=1");
    }

    private static void redirect(HttpExchange exchange, int status, String location) throws IOException {
        exchange.getResponseHeaders().set("Location", location);
        reply(exchange, status, FILE);
    }

    private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
