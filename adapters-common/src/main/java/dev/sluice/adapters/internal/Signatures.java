package dev.sluice.adapters.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256, as webhooks are signed. */
public final class Signatures {
    private static final String ALGORITHM = "HmacSHA256";

    private Signatures() {}

    /** Whether {@code hex} signs the body. The time taken doesn't depend on where a wrong signature differs. */
    public static boolean matches(String secret, byte[] body, String hex) {
        return MessageDigest.isEqual(
                sign(secret, body).getBytes(UTF_8),
                hex.strip().toLowerCase(Locale.ROOT).getBytes(UTF_8));
    }

    /** A short name for a secret, which can be stored because it doesn't reveal it. */
    public static String fingerprint(String secret) {
        return sign(secret, "sluice fingerprint".getBytes(UTF_8)).substring(0, 12);
    }

    /** A hash of text, for which nobody can find other text. */
    public static String digest(String text) {
        return sign("sluice digest", text.getBytes(UTF_8));
    }

    private static String sign(String secret, byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
            return HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
        }
    }
}
