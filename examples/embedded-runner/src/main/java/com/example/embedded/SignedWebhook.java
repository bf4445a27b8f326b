package com.example.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.port.Webhook;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Takes deliveries whose X-Signature header is the body's HMAC-SHA256, in hex. */
final class SignedWebhook implements Webhook {
    private final SecretKeySpec key;

    SignedWebhook(String secret) {
        this.key = new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256");
    }

    @Override
    public String name() {
        return "tracker";
    }

    @Override
    public Optional<Set<String>> verify(Map<String, String> headers, byte[] body) {
        byte[] claimed = headers.getOrDefault("x-signature", "").getBytes(UTF_8);
        return MessageDigest.isEqual(signature(body).getBytes(UTF_8), claimed) ? Optional.of(Set.of()) : Optional.empty();
    }

    private String signature(byte[] body) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
