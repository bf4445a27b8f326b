package dev.sluice.runner.internal.job;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names an attachment's file, in characters that any locale and shell can take. The number in front makes the name unique,
 * and none that a program looks for, such as {@code CLAUDE.md} or {@code .env}.
 */
final class AttachmentNames {
    private static final int STEM_CHARACTERS = 60;

    /** The end of "Screenshot at 10.15.32" is none, nor is all of ".env". */
    private static final Pattern EXTENSION = Pattern.compile("(?<=[^/])\\.(?!\\d+\\z)([A-Za-z0-9]{1,10})\\z");

    private AttachmentNames() {}

    static String of(int number, String name, String url, FileKind kind) {
        String whole = name.strip();
        String linked = url.replaceFirst("(?s)[?#].*", "").replaceFirst("^\\w+://[^/]*", "");
        String extension = extension(whole)
                .or(() -> extension(linked))
                .filter(kind::mayEndIn)
                .orElse(kind.usualExtension());
        return String.format(
                Locale.ROOT, "%02d-%s.%s", number, stem(EXTENSION.matcher(whole).replaceFirst("")), extension);
    }

    private static Optional<String> extension(String name) {
        Matcher extension = EXTENSION.matcher(name);
        return extension.find() ? Optional.of(extension.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    private static String stem(String name) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "")
                .replaceAll("\\W{2,}|[^\\w.]", "-");
        String stem =
                plain.substring(0, Math.min(STEM_CHARACTERS, plain.length())).replaceAll("^\\W+|\\W+$", "");
        return stem.isEmpty() ? "file" : stem;
    }
}
