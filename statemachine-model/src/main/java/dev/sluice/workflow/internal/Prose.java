package dev.sluice.workflow.internal;

import dev.sluice.port.Finding;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes people's and agents' text fit to publish, where a forge or a board would otherwise act on it. */
public final class Prose {
    /** Joiners, direction marks and tags stay after a letter or an emoji that they may belong to. */
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\t\\n\\u200C-\\u200F\\x{E0020}-\\x{E007F}]]"
                    + "|(?<![^\\p{ASCII}])[\\u200C-\\u200F\\x{E0020}-\\x{E007F}]++");

    private static final Pattern WRAP = Pattern.compile("(.{0,71}\\S|\\S++)(?: ++|$)");

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm 'UTC on' d MMMM", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    private Prose() {}

    /**
     * The text, visibly reworded so that it skips no CI, orders no bot, closes no issue, and moves or calls nothing but the
     * ticket with this key. Doing it twice changes nothing more. A commit's own sign-offs and co-authors stay.
     */
    public static String inert(String text, String ownKey) {
        return inert(text, ownKey, true);
    }

    /** As {@link #inert(String, String)}, for a pull request's description, in which a sign-off or a co-author would be forged into its squash commit. */
    public static String inertDescription(String text, String ownKey) {
        return inert(text, ownKey, false);
    }

    private static String inert(String text, String ownKey, boolean keepsAuthorship) {
        String visible = INVISIBLE.matcher(text.replaceAll("\r\n?", "\n")).replaceAll("");
        return new References(ownKey).defused(Directives.defused(visible, keepsAuthorship));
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

    /** One line for an agent's text: its first paragraph after any heading, unless it ends in a question, which the reader must see. */
    public static String gist(String text, int limit) {
        String[] paragraphs =
                text.replaceFirst("\\A\\s*#{1,6} .*\\n(?=\\s*\\S)", "").strip().split("\\n\\s*\\n", -1);
        return bothEnds(paragraphs[paragraphs.length - 1].contains("?") ? text : paragraphs[0], limit);
    }

    /** Like {@link #line}, but the cut is in the middle, because a program's output ends with why it failed. */
    public static String bothEnds(String text, int limit) {
        String whole = line(text, Integer.MAX_VALUE);
        return whole.codePointCount(0, whole.length()) <= limit
                ? whole
                : line(whole, limit - limit / 2)
                        + whole.substring(whole.offsetByCodePoints(whole.length(), -limit / 2));
    }

    /**
     * The text with each line that is too long for a commit's message broken at its spaces. No word or link is cut. A word
     * that now starts a line may have become a directive, so the result has to be made inert.
     */
    public static String wrapped(String text) {
        return Stream.of(text.split("\n", -1))
                .map(line -> line.length() <= 90
                        ? line
                        : WRAP.matcher(line).replaceAll("$1\n").stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    /** A moment as people write it. It is in UTC, since its readers may be anywhere. */
    public static String time(Instant at) {
        return TIME.format(at);
    }

    /** A commit's id as git shortens it. */
    public static String commit(String id) {
        return id.substring(0, Math.min(7, id.length()));
    }

    /** The clause with a capital, and with a full stop unless it has its own. */
    public static String sentence(String clause) {
        String text = clause.strip();
        return text.isEmpty()
                ? ""
                : Character.toUpperCase(text.charAt(0))
                        + text.substring(1)
                        + (".!?…".indexOf(text.charAt(text.length() - 1)) < 0 ? "." : "");
    }

    /** The texts that aren't blank, each as a paragraph. */
    public static String paragraphs(String... texts) {
        return Stream.of(texts)
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    /** A Markdown list. */
    public static String list(List<Finding> findings) {
        return findings.stream()
                .map(finding -> "- **" + line(finding.title(), 200) + "**"
                        + finding.place()
                                .map(place -> " at " + line(place, 300))
                                .orElse("") + (finding.blocking() ? "" : " (not blocking)")
                        + (finding.detail().isBlank() ? "" : ": " + line(finding.detail(), 2000)))
                .collect(Collectors.joining("\n"));
    }
}
