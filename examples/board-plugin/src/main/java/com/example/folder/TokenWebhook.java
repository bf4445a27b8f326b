package com.example.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.port.Webhook;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Lets an editor or a file watcher say that the folder has changed, with a POST to {@code /webhooks/folder}. */
final class TokenWebhook implements Webhook {
    private final byte[] token;

    TokenWebhook(String token) {
        this.token = token.getBytes(UTF_8);
    }

    @Override
    public String name() {
        return "folder";
    }

    @Override
    public Optional<Set<String>> verify(Map<String, String> headers, byte[] body) {
        byte[] claimed = headers.getOrDefault("x-token", "").getBytes(UTF_8);
        return MessageDigest.isEqual(token, claimed) ? Optional.of(Set.of()) : Optional.empty();
    }
}
