package dev.sluice.runner.internal.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Passes on any amount of output with names in place of secrets, and every other byte as it came. An ending that could be
 * the start of a secret is held back, even by a flush, until more comes or the stream is {@link #drain drained}.
 */
public final class RedactingStream extends OutputStream {
    private static final int BATCH = 1 << 16;

    private final OutputStream out;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private KnownSecrets secrets;
    private boolean redacted;
    private String lastPassed = "";

    public RedactingStream(OutputStream out, KnownSecrets secrets) {
        this.out = out;
        this.secrets = secrets;
    }

    /** For a stream that was opened before the secrets were known. */
    public synchronized void hide(KnownSecrets known) {
        this.secrets = known;
    }

    /** Whether a secret was met. */
    public synchronized boolean hasRedacted() {
        return redacted;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        held.write(bytes, offset, length);
        if (held.size() >= BATCH) {
            passOn(false);
        }
    }

    @Override
    public synchronized void flush() throws IOException {
        passOn(false);
        out.flush();
    }

    /** Passes on all that was written. */
    public synchronized void drain() throws IOException {
        passOn(true);
        out.flush();
    }

    /** Leaves the stream beneath open. */
    @Override
    public void close() throws IOException {
        drain();
    }

    private void passOn(boolean everything) throws IOException {
        String text = held.toString(ISO_8859_1);
        List<Secret> known = bytewise(secrets);
        Unwrapped unwrapped = Unwrapped.of(lastPassed, text);
        Sightings found = Sightings.in(text, unwrapped, bytewise(KnownSecrets.CUT), known);
        int gap = everything ? text.length() : found.gapBefore(undecidedFrom(text, unwrapped, known));
        String passed = lastPassed + text.substring(0, gap);
        lastPassed = passed.substring(Math.max(0, passed.length() - Unwrapped.SHORTEST_LINE));
        String safe = found.replacedUpTo(gap);
        redacted |= safe.length() != gap || !text.startsWith(safe);
        held.reset();
        held.writeBytes(text.substring(gap).getBytes(ISO_8859_1));
        out.write(safe.getBytes(ISO_8859_1));
    }

    /** The last position, up to this one, at which output can be split without splitting a secret or the start of one. */
    public static int gapBefore(byte[] output, int position, KnownSecrets secrets) {
        String text = new String(output, ISO_8859_1);
        List<Secret> known = bytewise(secrets);
        Unwrapped unwrapped = Unwrapped.of("", text);
        return Sightings.in(text, unwrapped, bytewise(KnownSecrets.CUT), known)
                .gapBefore(Math.min(position, undecidedFrom(text, unwrapped, known)));
    }

    private static int undecidedFrom(String text, Unwrapped unwrapped, List<Secret> known) {
        return Math.min(undecidedFrom(text, known), unwrapped.origin(undecidedFrom(unwrapped.text(), known)));
    }

    /** Where the longest ending starts that further output could make into a secret. */
    private static int undecidedFrom(String text, List<Secret> known) {
        int longest = 0;
        for (Secret secret : known) {
            for (int length = secret.value().length() - 1; length > longest; length--) {
                if (text.regionMatches(text.length() - length, secret.value(), 0, length)) {
                    longest = length;
                }
            }
        }
        return text.length() - longest;
    }

    private static List<Secret> bytewise(KnownSecrets secrets) {
        return secrets.all().stream()
                .map(secret -> new Secret(bytewise(secret.name()), bytewise(secret.value())))
                .toList();
    }

    /** One character for each byte, so that output needn't be valid text. */
    private static String bytewise(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
