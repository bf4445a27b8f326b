package dev.sluice.runner.internal.job;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file's bytes show it to be, whatever it is called. The first that matches counts. */
enum FileKind {
    PNG("\\x89PNG\\r\\n", "png"),
    JPEG("\\xFF\\xD8\\xFF", "jpg", "jpeg"),
    GIF("GIF8[79]a", "gif"),
    WEBP("RIFF.{4}WEBP", "webp"),
    PDF("%PDF-", "pdf"),
    ZIP("PK\\x03\\x04", "zip"),
    GZIP("\\x1F\\x8B", "gz"),
    MP4("\\x00.{3}ftyp(isom|mp4)", "mp4"),
    QUICKTIME("\\x00.{3}ftypqt", "mov"),
    UTF_16("\\xFF\\xFE(?!\\x00\\x00)|\\xFE\\xFF", "txt"),
    BINARY("[^\\x00]*+\\x00", "bin"),
    SVG("(\\xEF\\xBB\\xBF)?\\s*+(<[?!][^>]*+>\\s*+){0,8}<svg\\b", "svg"),
    TEXT("", "txt");

    /** As far as git looks to tell text from binary. */
    private static final int HEAD_BYTES = 8000;

    private final Pattern start;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so.
    private final List<String> extensions;

    FileKind(String start, String... extensions) {
        this.start = Pattern.compile(start, Pattern.DOTALL);
        this.extensions = List.of(extensions);
    }

    static FileKind of(byte[] content) {
        String head = new String(content, 0, Math.min(HEAD_BYTES, content.length), StandardCharsets.ISO_8859_1);
        return Stream.of(values())
                .filter(kind -> kind.start.matcher(head).lookingAt())
                .findFirst()
                .orElseThrow();
    }

    String usualExtension() {
        return extensions.get(0);
    }

    /** Agents go by the extension to show a model an image or a PDF, and its API refuses one that is something else. */
    boolean mayEndIn(String extension) {
        return Stream.of(PNG, JPEG, GIF, WEBP, PDF)
                .allMatch(shown -> (shown == this) == shown.extensions.contains(extension));
    }
}
