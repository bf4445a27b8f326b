package dev.sluice.github.internal;

import dev.sluice.adapters.internal.Signatures;
import dev.sluice.port.Webhook;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks GitHub's webhook deliveries. They name no card, because every poll of a project lists it in full. */
public final class Deliveries implements Webhook {
    private static final String PREFIX = "sha256=";

    private final String secret;

    private Deliveries(String secret) {
        this.secret = secret;
    }

    public static Webhook signedWith(String secret) {
        if (secret.isBlank()) {
            throw new IllegalArgumentException("the GitHub webhook secret is empty");
        }
        return new Deliveries(secret.strip());
    }

    @Override
    public String name() {
        return "github";
    }

    @Override
    public Optional<Set<String>> verify(Map<String, String> headers, byte[] body) {
        String signature = headers.getOrDefault("x-hub-signature-256", "");
        boolean authentic =
                signature.startsWith(PREFIX) && Signatures.matches(secret, body, signature.substring(PREFIX.length()));
        return authentic ? Optional.of(Set.of()) : Optional.empty();
    }
}
