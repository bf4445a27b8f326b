package dev.sluice.runner.chat;

import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.adapters.internal.Settings;
import dev.sluice.adapters.internal.Signatures;
import dev.sluice.adapters.internal.Text;
import dev.sluice.port.Chat;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Posts to a Slack channel through an incoming webhook. It takes no replies. */
public final class SlackChat implements Chat {
    private static final int MAX_TEXT = 3900;

    private final URI webhook;
    private final Http http;

    private SlackChat(URI webhook) {
        this.webhook = webhook;
        String path = webhook.getRawPath();
        this.http = Http.to("Slack").secret(webhook.toString()).secret(path.length() > 1 ? path : "");
    }

    /**
     * Posts to this webhook URL, which is a secret.
     *
     * @throws IllegalArgumentException if it isn't an http or https URL
     */
    public static SlackChat of(URI webhook) {
        return new SlackChat(Settings.webAddress("The Slack webhook", webhook));
    }

    @Override
    public Set<String> secrets() {
        return Set.of(webhook.toString());
    }

    /** Only those whom a workspace lets in can read its channels. */
    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public void send(String text) {
        var message = Map.of("text", escaped(text), "mrkdwn", false, "unfurl_links", false);
        Response response = http.send(Call.write("POST", webhook, message));
        if (!response.ok()) {
            throw failure(response);
        }
    }

    @Override
    public Optional<String> quota() {
        return Optional.of(id());
    }

    @Override
    public String id() {
        return "slack " + Signatures.fingerprint(webhook.toString());
    }

    /** Sends a message without text, which a live webhook refuses for that reason alone. */
    @Override
    public List<String> diagnose() {
        Response response = http.send(Call.query(webhook, Map.of()));
        if (response.status() != 400 || !response.text().matches("(?s).*(no_text|missing_text|invalid_payload).*")) {
            throw failure(response);
        }
        return List.of();
    }

    private static String escaped(String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        // The cut may fall inside an entity.
        return Text.cut(escaped, MAX_TEXT).replaceFirst("&[a-z]*(?=" + Pattern.quote(Text.NOTICE) + "$)", "");
    }

    /** A dead webhook counts as bad credentials, so that alerts wait for a new one instead of being dropped. */
    private static ServiceException failure(Response response) {
        int status = response.status();
        if (status < 400 || status == 401 || status == 403 || status == 404 || status == 410) {
            return response.failure(
                    Kind.UNAUTHORIZED,
                    "refused the webhook. Set slack.webhook to a live incoming webhook's URL. It answered " + status
                            + " " + response.text());
        }
        return response.failure();
    }
}
