package dev.sluice.github.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A GitHub App's id and private key, with which it proves who it is. No complaint quotes either. */
public final class AppKey {
    private static final Pattern ID = Pattern.compile("[1-9]\\d{0,17}|Iv[\\w.]{1,60}");
    private static final Pattern PEM =
            Pattern.compile("(?s)-----BEGIN ([A-Z ]*(?:PRIVATE|PUBLIC) KEY)-----(.*?)-----END \\1-----");

    /** A line break as a file has it, or as it comes out of a shell, a .env file or JSON. */
    private static final Pattern BREAK = Pattern.compile("\\\\+[nr]|[\\s\\h]");

    /** What PKCS#8 puts before an RSA key: its version, 0, and the algorithm. */
    private static final byte[] RSA_PREAMBLE = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    private static final int LONGEST = 16_384;

    private final String id;
    private final PrivateKey key;
    private final Set<String> secrets;

    /** @throws IllegalArgumentException saying what is wrong with the id or the key */
    public AppKey(String id, String pem) {
        this.id = id.strip();
        if (!ID.matcher(this.id).matches()) {
            throw new IllegalArgumentException(
                    "the GitHub App's id must be its App ID, a number, or its Client ID, which begins with Iv");
        }
        Matcher parts = PEM.matcher(pem);
        if (pem.length() > LONGEST || !parts.find()) {
            throw fault(
                    pem.contains("-----BEGIN") && !pem.contains("-----END")
                            ? "is cut short: it has no END line. Put quotes around it where the variable is set"
                            : "isn't the text of a .pem file. Give all that the file holds, and not its name or the"
                                    + " app's client secret");
        }
        String kind = parts.group(1);
        if (kind.startsWith("ENCRYPTED") || parts.group(2).contains("Proc-Type:")) {
            throw fault("has a passphrase. Give it as GitHub issued it, without one");
        }
        if (!Set.of("RSA PRIVATE KEY", "PRIVATE KEY").contains(kind)) {
            throw fault("is a key of another kind. Generate one on the app's settings page");
        }
        try {
            byte[] der =
                    Base64.getDecoder().decode(BREAK.matcher(parts.group(2)).replaceAll(""));
            key = KeyFactory.getInstance("RSA")
                    .generatePrivate(new PKCS8EncodedKeySpec(kind.startsWith("RSA") ? asPkcs8(der) : der));
            // A key with a mistyped character may still parse, but can't sign.
            sign("");
            secrets = Set.copyOf(List.of(pem, asInItsFile(kind, der)));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw fault("is damaged, or isn't an RSA key. Copy it again from the .pem file");
        }
    }

    String id() {
        return id;
    }

    /** The key as it was given, and as its file has it. */
    Set<String> secrets() {
        return secrets;
    }

    /** GitHub refuses one that is issued in its future or lasts past its next ten minutes, so each end has a minute to spare. */
    String jwt(Instant now) {
        long seconds = now.getEpochSecond();
        String issuer = id.startsWith("Iv") ? '"' + id + '"' : id;
        String claims = "{\"iat\":" + (seconds - 60) + ",\"exp\":" + (seconds + 9 * 60) + ",\"iss\":" + issuer + "}";
        String signed = encode("{\"alg\":\"RS256\",\"typ\":\"JWT\"}".getBytes(US_ASCII)) + "."
                + encode(claims.getBytes(US_ASCII));
        try {
            return signed + "." + encode(sign(signed));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the key has signed before", e);
        }
    }

    private byte[] sign(String text) throws GeneralSecurityException {
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(key);
        signature.update(text.getBytes(US_ASCII));
        return signature.sign();
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** GitHub issues PKCS#1, which Java reads only inside PKCS#8: a sequence of the preamble and the key as octets. */
    private static byte[] asPkcs8(byte[] pkcs1) {
        int length = RSA_PREAMBLE.length + 4 + pkcs1.length;
        return ByteBuffer.allocate(4 + length)
                .putShort((short) 0x3082)
                .putShort((short) length)
                .put(RSA_PREAMBLE)
                .putShort((short) 0x0482)
                .putShort((short) pkcs1.length)
                .put(pkcs1)
                .array();
    }

    private static String asInItsFile(String kind, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + kind + "-----\n" + lines + "\n-----END " + kind + "-----";
    }

    private static IllegalArgumentException fault(String predicate) {
        return new IllegalArgumentException("the GitHub App's private key " + predicate);
    }
}
