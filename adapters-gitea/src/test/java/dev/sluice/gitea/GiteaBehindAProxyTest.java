package dev.sluice.gitea;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Forge;
import dev.sluice.port.Listing;
import dev.sluice.port.Proposal;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.gitea.GiteaRepository;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Gitea behind a proxy that counts the requests, and fails some. */
class GiteaBehindAProxyTest {
    private static final int PASS = 0;

    private final HttpClient client = HttpClient.newHttpClient();
    private final AtomicInteger requests = new AtomicInteger();

    /** The status to answer with, by method and address. */
    private volatile ToIntFunction<String> fault = request -> PASS;

    private GiteaRepository repository;
    private HttpServer proxy;
    private URI endpoint;
    private Board board;

    @BeforeEach
    void listen() throws IOException {
        repository = Adapters.withLabels(GiteaRepository.create());
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", this::relay);
        proxy.start();
        endpoint = URI.create("http://127.0.0.1:" + proxy.getAddress().getPort() + "/git");
        board = Adapters.board(repository).endpoint(endpoint).build();
    }

    @AfterEach
    void stop() {
        if (proxy != null) {
            proxy.stop(0);
        }
    }

    @Test
    void anIssueThatFailsSpoilsNoOtherAndIsAskedForAgain() {
        file(2);
        Optional<String> cursor = Optional.of(Instant.EPOCH.toString());
        fault = request -> request.endsWith("/issues/1/timeline") ? 500 : PASS;

        Listing listing = board.poll(cursor);

        assertThat(listing.cards()).extracting(Card::id).containsExactly("2");
        assertThat(listing.unreadable()).containsOnlyKeys("1");
        assertThat(listing.cursor()).isEqualTo(cursor);
    }

    @Test
    void anOutageOrALimitMidwayFailsTheWholePoll() {
        file(1);
        fault = request -> request.contains("/issues?") ? PASS : 502;
        Adapters.assertFails(Kind.UNAVAILABLE, "502", () -> board.poll(Optional.empty()));

        fault = request -> request.contains("/timeline") ? 429 : PASS;
        Adapters.assertFails(Kind.RATE_LIMITED, "rate-limiting", () -> board.poll(Optional.empty()));
    }

    @Test
    void aMoveThatCantBeReadBackMayHaveLanded() {
        file(1);
        fault = request -> request.contains("/timeline") ? 503 : PASS;

        Adapters.assertFails(Kind.TIMED_OUT, "503", () -> board.move("1", "Done"));

        assertThat(repository.labels(1)).contains("status/Done");
    }

    @Test
    void aListThatShrinksBetweenPagesIsNotTakenForWhole() {
        IntStream.range(0, 52).forEach(any -> repository.file(repository.owner(), "A task", ""));
        fault = request -> {
            if (request.endsWith("page=2")) {
                repository.close(52);
            }
            return PASS;
        };

        Adapters.assertFails(Kind.UNAVAILABLE, "shortened", () -> board.poll(Optional.empty()));
    }

    @Test
    void pollsCostWhatTheManualSays() {
        file(3);
        board.poll(Optional.empty());
        assertThat(cost(() -> board.poll(Optional.empty()))).isEqualTo(1 + 2 + 3 * 2);
        assertThat(cost(() -> board.poll(Optional.of(Instant.now()
                        .plusSeconds(5)
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString()))))
                .isEqualTo(1);

        GiteaRepository code = GiteaRepository.withCommit();
        code.owner().post(code.at("/contents/a.txt"), Map.of("content", "YQ==", "new_branch", "work"));
        Forge forge = Adapters.forge(code).endpoint(endpoint).build();
        forge.open(Proposal.builder()
                .branch("work")
                .base("main")
                .title("Work")
                .body("")
                .build());
        Adapters.eventually(() -> assertThat(cost(() -> forge.read(Set.of(1L)))).isEqualTo(5 + 1));
    }

    private int cost(Runnable call) {
        requests.set(0);
        call.run();
        return requests.get();
    }

    private void file(int count) {
        IntStream.range(0, count)
                .forEach(any -> repository.file(repository.owner(), "A task", "", "sluice", "status/Todo"));
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.incrementAndGet();
            int status = fault.applyAsInt(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            if (status != PASS) {
                exchange.sendResponseHeaders(status, -1);
                return;
            }
            HttpRequest request = HttpRequest.newBuilder(repository.endpoint().resolve(exchange.getRequestURI()))
                    .header("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
                    .header("Content-Type", "application/json")
                    .method(
                            exchange.getRequestMethod(),
                            BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
                    .build();
            HttpResponse<byte[]> reply =
                    client.sendAsync(request, BodyHandlers.ofByteArray()).join();
            reply.headers()
                    .firstValue("X-Total-Count")
                    .ifPresent(total -> exchange.getResponseHeaders().add("X-Total-Count", total));
            exchange.sendResponseHeaders(reply.statusCode(), reply.body().length == 0 ? -1 : reply.body().length);
            exchange.getResponseBody().write(reply.body());
        }
    }
}
