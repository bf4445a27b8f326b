package dev.sluice.adapters.internal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Splits Markdown into the pieces that are kept or replaced whole: each line, except that fenced code stays together. */
final class Blocks {
    static final int FINGERPRINT_LENGTH = 6;

    private static final Pattern FENCE = Pattern.compile(" *(`{3,}+(?!.*`)|~{3,}+).*");
    private static final Pattern BOX = Pattern.compile("^([\\s>]*+(?:[-*+]|\\d{1,9}[.)])\\s++)\\[([ xX])](?![(:])");

    private Blocks() {}

    /** @param spaced whether a blank line comes before it */
    record Block(String text, boolean spaced) {
        boolean ticked() {
            Matcher box = BOX.matcher(text);
            return box.find() && !box.group(2).isBlank();
        }

        Block withTick(boolean tick) {
            return tick == ticked()
                    ? this
                    : new Block(BOX.matcher(text).replaceFirst(tick ? "$1[x]" : "$1[ ]"), spaced);
        }

        /** The same whether or not it is ticked. */
        String fingerprint() {
            return Blocks.fingerprint(withTick(false).text);
        }
    }

    static List<Block> of(String markdown) {
        List<String> lines = markdown.lines().toList();
        List<Block> blocks = new ArrayList<>();
        int start = 0;
        while (start < lines.size()) {
            int end = end(lines, start);
            if (!lines.get(start).isBlank()) {
                boolean spaced = start == 0 || lines.get(start - 1).isBlank();
                blocks.add(new Block(String.join("\n", lines.subList(start, end)), spaced));
            }
            start = end;
        }
        return blocks;
    }

    static String join(List<Block> blocks) {
        StringBuilder text = new StringBuilder();
        for (Block block : blocks) {
            text.append(text.isEmpty() ? "" : block.spaced ? "\n\n" : "\n").append(block.text);
        }
        return text.toString();
    }

    /** Editors change white space unasked, so it doesn't count. */
    static String fingerprint(String text) {
        CRC32 sum = new CRC32();
        sum.update(text.strip().replaceAll("\\s+", " ").getBytes(StandardCharsets.UTF_8));
        return Base64.getEncoder()
                .withoutPadding()
                .encodeToString(ByteBuffer.allocate(Integer.BYTES)
                        .putInt((int) sum.getValue())
                        .array());
    }

    /** A fence that is never closed is an ordinary line. */
    private static int end(List<String> lines, int start) {
        Matcher fence = FENCE.matcher(lines.get(start));
        if (fence.matches()) {
            String opener = fence.group(1);
            for (int i = start + 1; i < lines.size(); i++) {
                String line = lines.get(i).strip();
                if (line.startsWith(opener) && line.chars().allMatch(mark -> mark == opener.charAt(0))) {
                    return i + 1;
                }
            }
        }
        return start + 1;
    }
}
