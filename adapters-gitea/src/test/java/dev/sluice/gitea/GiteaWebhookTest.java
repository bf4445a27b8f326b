package dev.sluice.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.port.Webhook;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.gitea.GiteaRepository;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deliveries that Gitea itself has signed and sent. */
class GiteaWebhookTest {
    private final List<Delivery> deliveries = new CopyOnWriteArrayList<>();
    private GiteaRepository repository;
    private HttpServer receiver;

    @BeforeEach
    void listen() throws IOException {
        repository = GiteaRepository.withCommit();
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            try (exchange) {
                Map<String, String> headers = new HashMap<>();
                exchange.getRequestHeaders()
                        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
                deliveries.add(new Delivery(
                        headers, new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                exchange.sendResponseHeaders(200, -1);
            }
        });
        receiver.start();
    }

    @AfterEach
    void stop() {
        if (receiver != null) {
            receiver.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "form"})
    void aDeliveryIsAuthenticOnlyAsSentAndIsNewsOnlyToThoseItConcerns(String form) {
        Map<String, String> config = Map.of(
                "url",
                "http://127.0.0.1:" + receiver.getAddress().getPort(),
                "content_type",
                form,
                "secret",
                Adapters.SECRET);
        repository
                .owner()
                .post(
                        repository.at("/hooks"),
                        Map.of(
                                "type",
                                "gitea",
                                "active",
                                true,
                                "events",
                                List.of("issues", "status"),
                                "config",
                                config));
        Webhook board = Adapters.board(repository).build().webhook().orElseThrow();
        Webhook forge = Adapters.forge(repository).build().webhook().orElseThrow();
        Webhook others = Adapters.board(repository)
                .repository("acme/other")
                .build()
                .webhook()
                .orElseThrow();

        repository.file(repository.owner(), "A + naïve task", "");
        Delivery opened = next();
        assertThat(board.verify(opened.headers(), opened.bytes())).contains(Set.of());
        assertThat(board.verify(Map.of(), opened.bytes())).isEmpty();
        assertThat(board.verify(
                        opened.headers(), opened.body().replace("task", "tusk").getBytes(UTF_8)))
                .isEmpty();
        assertThat(Stream.of(board, forge, others).map(hook -> hook.isRelevant(opened.headers(), opened.bytes())))
                .containsExactly(true, false, false);

        repository.owner().call("DELETE", repository.at("/issues/1"), Map.of());
        Delivery deleted = next();
        assertThat(board.verify(deleted.headers(), deleted.bytes())).contains(Set.of("1"));
        assertThat(others.verify(deleted.headers(), deleted.bytes())).contains(Set.of());

        repository.report(
                repository
                        .owner()
                        .get(repository.at("/branches/main"))
                        .at("/commit/id")
                        .asText(),
                "ci",
                "success",
                "");
        Delivery status = next();
        assertThat(Stream.of(board, forge).map(hook -> hook.isRelevant(status.headers(), status.bytes())))
                .containsExactly(false, true);
    }

    private Delivery next() {
        await().atMost(Duration.ofMinutes(1)).until(() -> !deliveries.isEmpty());
        return deliveries.remove(0);
    }
}
