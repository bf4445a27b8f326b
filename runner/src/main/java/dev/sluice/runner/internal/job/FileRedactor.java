package dev.sluice.runner.internal.job;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.RedactingStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipInputStream;

/** Keeps the known secrets out of one attached file. A file that holds none keeps every byte. */
final class FileRedactor {
    private static final int MOST_UNPACKED_MB = 100;

    private final KnownSecrets secrets;
    private long unpacked;

    /** Why a file can't be handed over. */
    static final class Unfit extends Exception {
        private static final long serialVersionUID = 1L;

        Unfit(String reason) {
            super(reason);
        }

        String reason() {
            return String.valueOf(getMessage());
        }
    }

    FileRedactor(KnownSecrets secrets) {
        this.secrets = secrets;
    }

    /** Only text is changed, since any other format has offsets or checksums that a change would break. */
    byte[] redact(byte[] content, FileKind kind) throws Unfit {
        if (secrets.all().isEmpty()) {
            return content;
        }
        if (kind == FileKind.UTF_16) {
            String text = new String(content, StandardCharsets.UTF_16);
            String safe = secrets.redact(text);
            if (!safe.equals(text)) {
                return safe.getBytes(StandardCharsets.UTF_16);
            }
        }
        ByteArrayOutputStream safe = new ByteArrayOutputStream();
        RedactingStream redacting = new RedactingStream(safe, secrets);
        Disk.io(() -> {
            redacting.write(content);
            redacting.drain();
            return safe;
        });
        if (kind == FileKind.TEXT || kind == FileKind.SVG) {
            return safe.toByteArray();
        }
        if (redacting.hasRedacted() || hidesSecret(content, kind)) {
            throw new Unfit("it holds a secret, which can't be taken out without damaging it");
        }
        return content;
    }

    /** Looks in what the file unpacks to, and in UTF-16 wherever that stands. */
    private boolean hidesSecret(byte[] content, FileKind kind) throws Unfit {
        RedactingStream search = new RedactingStream(OutputStream.nullOutputStream(), secrets);
        InputStream packed = new ByteArrayInputStream(content);
        try (search) {
            if (kind == FileKind.GZIP) {
                try (InputStream file = new GZIPInputStream(packed)) {
                    unpack(file, search);
                }
            } else if (kind == FileKind.ZIP) {
                // In this charset only a name that claims to be UTF-8 can be malformed.
                try (ZipInputStream archive = new ZipInputStream(packed, StandardCharsets.ISO_8859_1)) {
                    while (archive.getNextEntry() != null) {
                        unpack(archive, search);
                    }
                }
            } else {
                unpack(packed, search);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new Unfit("it can't be unpacked to check it for secrets (" + e.getMessage() + ")");
        }
        return search.hasRedacted();
    }

    private void unpack(InputStream from, OutputStream to) throws IOException, Unfit {
        byte[] block = new byte[1 << 16];
        for (int length = from.read(block); length >= 0; length = from.read(block)) {
            unpacked += length;
            if (unpacked > MOST_UNPACKED_MB * 1_000_000L) {
                throw new Unfit(
                        "it unpacks to over " + MOST_UNPACKED_MB + " MB, which is too much to check for secrets");
            }
            // Without its zero bytes, ASCII in UTF-16 reads as it does in UTF-8.
            to.write(new String(block, 0, length, StandardCharsets.ISO_8859_1)
                    .replace("\0", "")
                    .getBytes(StandardCharsets.ISO_8859_1));
        }
    }
}
