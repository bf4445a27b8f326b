package dev.sluice.runner.internal.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The secret that opens the dashboard, kept in the state folder. */
public final class WebToken {
    private static final Logger LOG = LoggerFactory.getLogger(WebToken.class);
    private static final int SHORTEST = 20;
    private static final int LONGEST = 1000;
    private static final String MAC = "HmacSHA256";

    private final String value;

    private WebToken(String value) {
        this.value = value;
    }

    static Path file(Path state) {
        return state.resolve("web-token");
    }

    /** The saved token, unless its file is missing or blank. One that could be guessed, or couldn't be sent, is refused. */
    public static Optional<WebToken> read(Path state) {
        String text = Disk.read(file(state)).orElse("").replaceAll("^[\\uFEFF\\h\\v]+|[\\h\\v]+$", "");
        if (!text.isEmpty() && !text.matches("[!-~]{" + SHORTEST + "," + LONGEST + "}")) {
            throw new UsageException(
                    "%s must hold one word of %d to %d ASCII characters, saved as UTF-8. Delete it, and `sluice run` makes a new token."
                            .formatted(file(state), SHORTEST, LONGEST));
        }
        return text.isEmpty() ? Optional.empty() : Optional.of(new WebToken(text));
    }

    /** The saved token, or else a new one. Only the folder's one engine calls this, so no two are made at once. */
    static WebToken readOrMake(Path state) {
        Optional<WebToken> saved = read(state);
        if (saved.isPresent()) {
            keepPrivate(file(state));
            return saved.get();
        }
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        WebToken made = new WebToken(HexFormat.of().formatHex(random));
        // The draft that this renames is a temporary file, which only its owner can ever read.
        Disk.replace(file(state), made.value + "\n");
        return made;
    }

    /** An editor saves a file for all to read. */
    private static void keepPrivate(Path file) {
        try {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
            if (mode.retainAll(PosixFilePermissions.fromString("rw-------"))) {
                Files.setPosixFilePermissions(file, mode);
            }
        } catch (IOException e) {
            LOG.warn("other users may be able to read {}", file, e);
        }
    }

    boolean is(String offered) {
        return same(offered, value);
    }

    /** Shows that its maker knew the token, and gives nothing of the token away. */
    String sign(String text) {
        try {
            Mac mac = Mac.getInstance(MAC);
            mac.init(new SecretKeySpec(value.getBytes(UTF_8), MAC));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has " + MAC, e);
        }
    }

    boolean signed(String text, String signature) {
        return same(signature, sign(text));
    }

    /** Tells this token from others. It is no secret. */
    String fingerprint() {
        return sign("fingerprint").substring(0, 12);
    }

    URI link(URI address) {
        return address.resolve("/?token=" + Links.encode(value));
    }

    Secret asSecret() {
        return new Secret("(the dashboard's token)", value);
    }

    /** The time that this takes depends only on the length of what is offered. */
    private static boolean same(String offered, String secret) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
