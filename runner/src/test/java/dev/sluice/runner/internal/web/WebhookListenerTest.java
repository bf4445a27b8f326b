package dev.sluice.runner.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.SluiceException;
import java.io.ByteArrayInputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebhookListenerTest {
    private static final int LIMIT = 25 << 20;

    private final Map<String, byte[]> received = new ConcurrentHashMap<>();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final WebhookListener listener =
            WebhookListener.start(loopback(0), Set.of("linear", "github")::contains, (name, headers, body) -> {
                received.put(name, body);
                return "right".equals(headers.get("x-signature"));
            });

    @AfterEach
    void stop() {
        listener.close();
    }

    @Test
    void passesOnTheExactBytesAndAnswersByWhetherTheyAreAuthentic() throws Exception {
        byte[] body = {'{', (byte) 0xFF, '\r', '\n', '}'};

        assertThat(post("/webhooks/linear", "right", BodyPublishers.ofByteArray(body)))
                .isEqualTo(200);
        assertThat(post("/webhooks/github", "wrong", BodyPublishers.ofByteArray(body)))
                .isEqualTo(401);
        assertThat(received.get("linear")).isEqualTo(body);
    }

    @Test
    void takesABodyAtTheLimitAndRefusesOnePastIt() throws Exception {
        BodyPublisher tooLong = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[LIMIT + 1]));

        assertThat(post("/webhooks/linear", "right", tooLong)).isEqualTo(413);
        assertThat(post("/webhooks/github", "right", BodyPublishers.ofByteArray(new byte[LIMIT])))
                .isEqualTo(200);
        assertThat(received).containsOnlyKeys("github");
    }

    @Test
    void servesNothingElse() throws Exception {
        assertThat(post("/api/tickets", "right", BodyPublishers.noBody())).isEqualTo(404);
        assertThat(post("/webhooks/other", "right", BodyPublishers.noBody())).isEqualTo(404);
        assertThat(received).isEmpty();
    }

    @Test
    void aPortInUseIsNamed() {
        assertThatThrownBy(() ->
                        WebhookListener.start(loopback(listener.port()), name -> true, (name, headers, body) -> true))
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll(":" + listener.port(), "webhooks.port");
    }

    private static InetSocketAddress loopback(int port) {
        return InetSocketAddress.createUnresolved("127.0.0.1", port);
    }

    private int post(String path, String signature, BodyPublisher body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + listener.port() + path))
                .header("X-Signature", signature)
                .POST(body)
                .build();
        return client.send(request, BodyHandlers.discarding()).statusCode();
    }
}
