package dev.sluice.runner.internal.dashboard;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import dev.sluice.runner.internal.display.ReportWords;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of code as it is shown: with its changed words marked, and with no character that hides or reorders others. */
final class CodeText {
    static final int LONGEST_LINE = 2000;

    /** Controls, direction marks and other characters without a shape, and spaces that pass for the usual one. */
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}\\u034F\\u115F\\u1160\\u3164\\uFFA0"
            + "\\uFE00-\\uFE0E\\x{E0100}-\\x{E01EF}&&[^\\t \\u3000]]");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}_]++|\\s++|.", Pattern.DOTALL);
    private static final int LONGEST_COMPARED = 400;

    enum Look {
        PLAIN,
        CHANGED,
        /** Sluice's words, in place of what can't be shown. */
        STAND_IN
    }

    record Piece(String text, Look look) {}

    private final String text;
    private final BitSet changed = new BitSet();

    CodeText(String text) {
        this.text = text;
    }

    /** For a name, or other text that isn't split into pieces. */
    static String spelled(String text) {
        return UNSEEN.matcher(text).replaceAll(found -> "‹" + name(found.group()) + "›");
    }

    private static String name(String character) {
        return character.equals("\r") ? "CR" : String.format(Locale.ROOT, "U+%04X", character.codePointAt(0));
    }

    /** Marks the words by which two lines differ, unless they have so little in common that the marks would be noise. */
    static void compare(CodeText before, CodeText after) {
        if (Math.max(before.text.length(), after.text.length()) > LONGEST_COMPARED) {
            return;
        }
        List<String> old = before.words();
        List<String> now = after.words();
        for (AbstractDelta<String> delta : DiffUtils.diff(old, now).getDeltas()) {
            before.mark(old, delta.getSource());
            after.mark(now, delta.getTarget());
        }
        int shorter = Math.min(before.text.strip().length(), after.text.strip().length());
        int indent = before.text.length() - before.text.stripLeading().length();
        int common = before.text.length()
                - indent
                - before.changed.get(indent, before.text.length()).cardinality();
        if (2 * common < shorter) {
            before.changed.clear();
            after.changed.clear();
        }
    }

    private List<String> words() {
        return WORD.matcher(text).results().map(MatchResult::group).toList();
    }

    private void mark(List<String> words, Chunk<String> chunk) {
        int start = String.join("", words.subList(0, chunk.getPosition())).length();
        changed.set(start, start + String.join("", chunk.getLines()).length());
    }

    boolean isCut() {
        return text.length() > LONGEST_LINE;
    }

    List<Piece> pieces() {
        int end =
                isCut() ? LONGEST_LINE - (Character.isLowSurrogate(text.charAt(LONGEST_LINE)) ? 1 : 0) : text.length();
        List<Piece> pieces = new ArrayList<>();
        Matcher unseen = UNSEEN.matcher(text).region(0, end);
        int done = 0;
        while (unseen.find()) {
            addVisible(done, unseen.start(), pieces);
            pieces.add(new Piece(name(unseen.group()), Look.STAND_IN));
            done = unseen.end();
        }
        addVisible(done, end, pieces);
        if (isCut()) {
            pieces.add(new Piece(ReportWords.count(text.length() - end, "more character"), Look.STAND_IN));
        }
        return pieces;
    }

    private void addVisible(int from, int to, List<Piece> pieces) {
        for (int start = from; start < to; ) {
            boolean isChanged = changed.get(start);
            int next = isChanged ? changed.nextClearBit(start) : changed.nextSetBit(start);
            int end = next < 0 ? to : Math.min(next, to);
            pieces.add(new Piece(text.substring(start, end), isChanged ? Look.CHANGED : Look.PLAIN));
            start = end;
        }
    }
}
