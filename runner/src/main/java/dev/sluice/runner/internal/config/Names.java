package dev.sluice.runner.internal.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compares names as people type them. */
final class Names {
    private static final int LONGEST_COMPARED = 64;

    private Names() {}

    /** Also drops the no-break spaces that come with text copied from a web page. */
    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    static String fold(String name) {
        return trim(name).toLowerCase(Locale.ROOT);
    }

    static Optional<String> find(String typed, List<String> known) {
        return known.stream().filter(name -> fold(name).equals(fold(typed))).findFirst();
    }

    /** The key for a constant: {@code IN_PROGRESS} is {@code inProgress}. */
    static String key(Enum<?> constant) {
        return Pattern.compile("_(.)")
                .matcher(fold(constant.name()))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    static String alternatives(List<String> names) {
        int last = names.size() - 1;
        return last <= 0
                ? String.join("", names)
                : String.join(", ", names.subList(0, last)) + " or " + names.get(last);
    }

    static String nearest(String typed, List<String> known) {
        String folded = fold(typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED)));
        return Collections.max(known, Comparator.comparingDouble(name -> likeness(folded, fold(name))));
    }

    /** The share of both names that is a common subsequence, which suits abbreviations as well as slips. */
    private static double likeness(String one, String other) {
        int[][] common = new int[one.length() + 1][other.length() + 1];
        for (int i = 0; i < one.length(); i++) {
            for (int j = 0; j < other.length(); j++) {
                common[i + 1][j + 1] = one.charAt(i) == other.charAt(j)
                        ? common[i][j] + 1
                        : Math.max(common[i][j + 1], common[i + 1][j]);
            }
        }
        return common[one.length()][other.length()] / (double) (one.length() + other.length());
    }
}
