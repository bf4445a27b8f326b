package dev.sluice.runner.internal.git;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Content that git would call binary, as text: every line that can be read, and a note for each stretch that can't. */
final class TextForm {
    /** The note that stands for binary data. Its digest makes a change to that data show in a diff. */
    static final Pattern BINARY = Pattern.compile("\\[(\\d{1,15}) bytes of binary data, [0-9a-f]{12}]");

    /** How far git looks for a NUL byte. */
    static final int SNIFFED = 8000;

    /** What lies beyond counts as binary data. */
    private static final int MOST_READ = 32 << 20;

    private static final List<Charset> WIDE = List.of(
            Charset.forName("UTF-32LE"),
            Charset.forName("UTF-32BE"),
            StandardCharsets.UTF_16LE,
            StandardCharsets.UTF_16BE);
    private static final Pattern LINE = Pattern.compile("[^\\n]{1,4000}\\n?|\\n");
    private static final Pattern ODD = Pattern.compile("[\\p{Cc}\\uFFFD&&[^\\t\\n\\r\\f]]++");
    private static final Pattern WORDS = Pattern.compile("[ -~]{16}");

    private TextForm() {}

    static boolean isNeeded(byte[] start, long size) {
        return size > MOST_READ || new String(start, StandardCharsets.ISO_8859_1).indexOf('\0') >= 0;
    }

    /** Reads exactly {@code size} bytes. */
    static String of(InputStream content, long size, String id) throws IOException {
        byte[] bytes = content.readNBytes((int) Math.min(size, MOST_READ));
        content.skipNBytes(size - bytes.length);
        Charset charset = charset(Arrays.copyOf(bytes, Math.min(bytes.length, SNIFFED)));
        StringBuilder text = new StringBuilder();
        StringBuilder binary = new StringBuilder();
        // With one character for each byte, binary data keeps its true size.
        boolean wide = WIDE.contains(charset);
        for (Matcher line = LINE.matcher(new String(bytes, wide ? charset : StandardCharsets.ISO_8859_1));
                line.find(); ) {
            String decoded = wide ? line.group() : GitResult.readable(line.group());
            if (canBeRead(decoded, binary.isEmpty())) {
                flush(binary, text);
                text.append(ODD.matcher(decoded).replaceAll("\uFFFD")).append(decoded.endsWith("\n") ? "" : "\n");
            } else {
                binary.append(line.group());
            }
        }
        flush(binary, text);
        return text + (size > bytes.length ? note(size - bytes.length, id) : "");
    }

    static String note(long size, String digest) {
        return "[" + size + " bytes of binary data, " + digest.substring(0, 12) + "]\n";
    }

    private static void flush(StringBuilder binary, StringBuilder text) {
        if (!binary.isEmpty()) {
            text.append(note(binary.length(), GitNames.digest(binary.toString()).replace("-", "")));
            binary.setLength(0);
        }
    }

    /** Binary data has very short lines by chance, so those count as text only after text. */
    private static boolean canBeRead(String line, boolean afterText) {
        String withoutNul = line.replace("\0", "");
        int plain = ODD.matcher(withoutNul).replaceAll("").length();
        return (plain > (afterText ? 0 : 4) && 5 * plain >= 4 * withoutNul.length())
                || WORDS.matcher(withoutNul).find();
    }

    /** A wide encoding counts only if it explains the line breaks, since any file can start with a byte order mark. */
    private static Charset charset(byte[] start) {
        long breaks = count(new String(start, StandardCharsets.ISO_8859_1), '\n');
        for (Charset charset : WIDE) {
            String text = new String(start, charset);
            boolean likely = text.startsWith("\uFEFF")
                    || 2 * text.chars().filter(c -> c >= ' ' && c <= '~').count() > text.length();
            if (likely && 2 * count(text, '\n') >= breaks) {
                return charset;
            }
        }
        return StandardCharsets.UTF_8;
    }

    private static long count(String text, char wanted) {
        return text.chars().filter(c -> c == wanted).count();
    }
}
