package dev.sluice.simulators.chat;

import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.Simulator;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One Slack incoming webhook. */
public final class SlackSimulator extends Simulator {
    private static final String PATH = "/services/T000/B000/simulated-secret";

    private final List<String> messages = new ArrayList<>();
    private boolean archived;

    public SlackSimulator(Clock clock) {
        super(clock);
    }

    public URI webhook() {
        return address().resolve(PATH);
    }

    /** The text of each message as it was sent, entities and all. */
    public synchronized List<String> messages() {
        return List.copyOf(messages);
    }

    public synchronized void archiveChannel() {
        archived = true;
    }

    @Override
    protected Response handle(Request request) {
        if (!request.path().equals(PATH)) {
            return Response.text(404, "no_service");
        }
        if (!request.method().equals("POST") || !request.body().startsWith("{")) {
            return Response.text(400, "invalid_payload");
        }
        String text = request.json().path("text").asText();
        if (text.isEmpty()) {
            return Response.text(400, "no_text");
        }
        if (archived) {
            return Response.text(410, "channel_is_archived");
        }
        messages.add(text);
        return Response.text(200, "ok");
    }

    @Override
    protected Response rateLimited(Request request, Duration remaining) {
        return Response.text(429, "rate_limited")
                .header("Retry-After", remaining.plusMillis(999).toSeconds());
    }
}
