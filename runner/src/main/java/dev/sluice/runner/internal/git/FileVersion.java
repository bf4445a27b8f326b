package dev.sluice.runner.internal.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.RedactingStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** One side of a file's change, as text without known secrets. What it holds decides its form, never an attribute. */
record FileVersion(Form form, long size, String text) {
    static final FileVersion ABSENT = new FileVersion(Form.ABSENT, 0, "");

    enum Form {
        ABSENT,
        TEXT,
        LATIN_1,
        BINARY,
        /** It has NUL bytes, and yet lines that can be read, as UTF-16 has, or a script that hides from git. */
        PARTLY_TEXT,
        LFS,
        SUBMODULE
    }

    static FileVersion ofSubmodule(String commit) {
        return new FileVersion(Form.SUBMODULE, 0, commit + "\n");
    }

    static FileVersion of(String id, byte[] bytes, KnownSecrets secrets) throws IOException {
        if (TextForm.isNeeded(Arrays.copyOf(bytes, Math.min(bytes.length, TextForm.SNIFFED)), bytes.length)) {
            // The text form breaks long lines, which might split a secret.
            ByteArrayOutputStream safe = new ByteArrayOutputStream();
            try (OutputStream redacting = new RedactingStream(safe, secrets)) {
                redacting.write(bytes);
            }
            String text = secrets.redact(TextForm.of(new ByteArrayInputStream(safe.toByteArray()), safe.size(), id));
            return TextForm.BINARY.matcher(text).replaceAll("").isBlank()
                    ? new FileVersion(Form.BINARY, bytes.length, "")
                    : new FileVersion(Form.PARTLY_TEXT, bytes.length, text);
        }
        String text = new String(bytes, UTF_8);
        if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
            return new FileVersion(Form.LATIN_1, bytes.length, secrets.redact(new String(bytes, ISO_8859_1)));
        }
        return bytes.length <= Lfs.LARGEST_POINTER && Lfs.idIn(text).isPresent()
                ? new FileVersion(Form.LFS, Lfs.sizeIn(text), secrets.redact(text))
                : new FileVersion(Form.TEXT, bytes.length, secrets.redact(text));
    }

    long lines() {
        return text.chars().filter(character -> character == '\n').count();
    }

    boolean lacksFinalNewline() {
        return !text.isEmpty() && !text.endsWith("\n");
    }
}
