package dev.sluice.runner.chat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Call;
import dev.sluice.adapters.internal.Http;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Calls Discord as a bot, and reads its errors. */
final class DiscordApi {
    private final Http http;
    private final String root;

    DiscordApi(URI endpoint, String token) {
        http = Http.to("Discord")
                .header("Authorization", "Bot " + token)
                .header("User-Agent", "DiscordBot (sluice, 1)")
                .secret(token);
        root = endpoint.toString().replaceFirst("/*(/api/v\\d+)?/*$", "") + "/api/v10";
    }

    JsonNode get(String path) {
        return json(http.send(Call.get(URI.create(root + path))));
    }

    JsonNode post(String path, Map<String, ?> body) {
        return json(http.send(Call.write("POST", URI.create(root + path), body)));
    }

    ServiceException failure(Kind kind, String what) {
        return http.failure(kind, what);
    }

    /** A channel that the bot can't use counts as bad credentials, so that messages wait until that is mended. */
    private JsonNode json(Response response) {
        if (response.ok()) {
            return response.json();
        }
        throw switch (response.status()) {
            case 401 -> failure(Kind.UNAUTHORIZED, "refused the token. Set discord.token to the bot's token.");
            case 403 ->
                failure(
                        Kind.UNAUTHORIZED,
                        "keeps the bot out of the channel. Allow it View Channel, Send Messages and Read Message History there.");
            case 404 -> failure(Kind.UNAUTHORIZED, "has no such channel. Set discord.channel to the channel's id.");
            case 429 -> response.rateLimited(exactWait(response).or(response::retryAfter));
            default -> response.failure();
        };
    }

    private static Optional<Duration> exactWait(Response response) {
        return Optional.of(response.jsonOrMissing().path("retry_after"))
                .filter(JsonNode::isNumber)
                .map(seconds -> Duration.ofMillis((long) Math.ceil(seconds.asDouble() * 1000)));
    }
}
