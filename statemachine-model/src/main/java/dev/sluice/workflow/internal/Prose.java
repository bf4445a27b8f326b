package dev.sluice.workflow.internal;

import dev.sluice.port.Finding;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes people's and agents' text fit to publish, where a forge or a board would otherwise act on it. */
public final class Prose {
    /** Invisible, and enough to keep a service from recognising a reference. */
    private static final String JOINER = "\u2060";

    private static final Pattern GITHUB_REFERENCE =
            Pattern.compile("(#|\\bGH-|/issues/|/pull/)(?=\\d)|(?<![\\w/])(@)(?=\\w)", Pattern.CASE_INSENSITIVE);

    private static final Pattern KEY = Pattern.compile("\\b([A-Za-z][A-Za-z0-9]{0,9}-)(\\d+)\\b");

    /** These look like keys, and somebody may want to copy them. */
    private static final Set<String> NOT_TEAMS = Set.of("UTF-", "SHA-", "ISO-", "RFC-", "CVE-", "CWE-");

    private Prose() {}

    /** The text, changed so that it closes, moves and mentions nothing but the ticket with this key. */
    public static String inert(String text, String ownKey) {
        String plain = GITHUB_REFERENCE.matcher(text).replaceAll("$0" + JOINER);
        return KEY.matcher(plain).replaceAll(key -> {
            boolean harmless = key.group().equalsIgnoreCase(ownKey)
                    || NOT_TEAMS.contains(key.group(1).toUpperCase(Locale.ROOT));
            return harmless ? "$0" : "$1" + JOINER + "$2";
        });
    }

    /** A Markdown block in which nothing is interpreted, since its fence is longer than any in the text. */
    public static String verbatim(String text) {
        int longest = 2;
        int run = 0;
        for (int i = 0; i < text.length(); i++) {
            run = text.charAt(i) == '`' ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        String fence = "`".repeat(longest + 1);
        return fence + "text\n" + text + "\n" + fence;
    }

    /** The text on one line of at most this many characters. */
    public static String line(String text, int limit) {
        String line = text.strip().replaceAll("[\\s\\p{Cc}\\u2028\\u2029]+", " ");
        return line.codePointCount(0, line.length()) <= limit
                ? line
                : line.substring(0, line.offsetByCodePoints(0, limit - 1)) + "…";
    }

    /** A Markdown list. */
    public static String list(List<Finding> findings) {
        return findings.stream()
                .map(finding ->
                        "- **" + line(finding.title(), 200) + "**" + (finding.blocking() ? "" : " (not blocking)")
                                + (finding.detail().isBlank() ? "" : ": " + line(finding.detail(), 2000)))
                .collect(Collectors.joining("\n"));
    }
}
