package dev.sluice.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.adapters.internal.Signatures;
import dev.sluice.port.Webhook;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks Gitea's webhook deliveries. An organization's webhook reports on all its repositories, so only this one's are news.
 *
 * @param events the kinds that may be news, as the header {@code X-Gitea-Event} begins
 */
record GiteaWebhook(GiteaApi api, List<String> events) implements Webhook {
    private static final String FORM_FIELD = "payload=";
    private static final ObjectMapper JSON = new ObjectMapper();

    static Optional<Webhook> of(GiteaApi api, String... events) {
        return api.account().webhookSecret().map(secret -> new GiteaWebhook(api, List.of(events)));
    }

    @Override
    public String name() {
        return "gitea";
    }

    /** Names an issue that was deleted, since no poll lists that. */
    @Override
    public Optional<Set<String>> verify(Map<String, String> headers, byte[] body) {
        String signature = headers.getOrDefault("x-gitea-signature", "");
        byte[] signed = signed(body);
        if (!Signatures.matches(api.account().webhookSecret().orElseThrow(), signed, signature)) {
            return Optional.empty();
        }
        JsonNode payload = json(signed);
        boolean deleted = payload.path("action").asText().equals("deleted")
                && payload.has("issue")
                && !payload.has("comment")
                && api.isOwn(payload.path("repository"));
        return Optional.of(deleted ? Set.of(payload.at("/issue/number").asText()) : Set.of());
    }

    @Override
    public boolean isRelevant(Map<String, String> headers, byte[] body) {
        String event = headers.getOrDefault("x-gitea-event", "");
        return events.stream().anyMatch(event::startsWith)
                && api.isOwn(json(signed(body)).path("repository"));
    }

    /** Where Gitea sends a form, it signs the JSON in the form's field. */
    private static byte[] signed(byte[] body) {
        String text = new String(body, UTF_8);
        try {
            return text.startsWith(FORM_FIELD)
                    ? URLDecoder.decode(text.substring(FORM_FIELD.length()), UTF_8)
                            .getBytes(UTF_8)
                    : body;
        } catch (IllegalArgumentException malformed) {
            return body;
        }
    }

    private static JsonNode json(byte[] payload) {
        try {
            return JSON.readTree(payload);
        } catch (IOException unreadable) {
            return MissingNode.getInstance();
        }
    }
}
