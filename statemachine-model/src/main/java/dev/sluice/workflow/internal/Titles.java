package dev.sluice.workflow.internal;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a ticket's key into its title, and keeps a conventional title such as {@code feat: add a basket} conventional. */
public final class Titles {
    /** Any other word before a colon is more likely a topic, as in {@code Checkout: button is broken}. */
    public static final List<String> TYPES =
            List.of("build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test");

    /** commitlint's usual limit for the header, and for each other line. */
    private static final int LONGEST_LINE = 100;

    /** Leaves room for the number that GitHub adds to the title when a person squashes a pull request. */
    private static final int LONGEST_TITLE = LONGEST_LINE - " (#12345)".length();

    private static final Pattern CONVENTIONAL = Pattern.compile(
            "(?i)(" + String.join("|", TYPES) + ") ?(?:\\(([^()]{0,60})\\))? ?(!)? ?:(?![:/]) ?(.*[^. ]).*");
    private static final Pattern KEY_AT_END = Pattern.compile(".* \\((?:refs )?([^()]+)\\)");

    private Titles() {}

    /** For a pull request and its squash commit. */
    public static String of(String key, String title) {
        return conventional(key, title, "").orElseGet(() -> key + ": " + Prose.inert(Prose.line(title, 200), key));
    }

    /** The title in its strict form, followed by the note and the key. Empty if it isn't conventional. */
    public static Optional<String> conventional(String key, String title, String note) {
        return parse(withoutKey(title, key)).map(parts -> {
            String scope = Objects.requireNonNullElse(parts.group(2), "").strip();
            String start = parts.group(1).toLowerCase(Locale.ROOT)
                    + (scope.isEmpty() ? "" : "(" + scope + ")")
                    + Objects.requireNonNullElse(parts.group(3), "") + ": ";
            String whole = Prose.inert(start + uncapitalized(parts.group(4)), key);
            String titled = ended(whole, start.length(), note + " (" + key + ")");
            // In "undo the fix (ENG-1)", the last word would close the ticket.
            return Prose.inert(titled, key).equals(titled)
                    ? titled
                    : Prose.inert(ended(whole, start.length(), note + " (refs " + key + ")"), key);
        });
    }

    /** The title with this type, unless it has one. */
    public static String typed(String title, Optional<String> type) {
        return type.filter(any -> !isConventional(title))
                .map(word -> word + ": " + title)
                .orElse(title);
    }

    public static boolean isConventional(String title) {
        return parse(title).isPresent();
    }

    public static Optional<String> typeOf(String title) {
        return parse(title).map(parts -> parts.group(1).toLowerCase(Locale.ROOT));
    }

    /** Whether a commit's message keeps to the rules of commitlint's conventional configuration as it is. */
    public static boolean passesLint(String message) {
        String header = message.lines().findFirst().orElse("");
        return header.matches("(" + String.join("|", TYPES) + ")(\\([^()]+\\))?!?: [^\\p{Lu}\\p{Lt}\\s].*(?<![.\\s])")
                && message.lines().allMatch(line -> line.length() <= LONGEST_LINE);
    }

    /** The key in a title that this class made. */
    public static String keyOf(String title) {
        Matcher key = KEY_AT_END.matcher(title);
        return isConventional(title) && key.matches() ? key.group(1) : title.replaceFirst("(?s):.*", "");
    }

    /** Whether a commit's subject has this key where Sluice puts it. */
    public static boolean names(String subject, String key) {
        return subject.startsWith(key + ": ")
                || (isConventional(subject) && keyOf(subject).equals(key));
    }

    private static Optional<Matcher> parse(String title) {
        return Optional.of(CONVENTIONAL.matcher(oneLine(title))).filter(Matcher::matches);
    }

    private static String withoutKey(String title, String key) {
        return oneLine(title).replaceFirst("(?i) ?\\((refs )?" + Pattern.quote(key) + "\\)$", "");
    }

    private static String oneLine(String title) {
        return Prose.line(title.replace("\uFEFF", "").replaceAll("\\p{Zs}", " "), 1000);
    }

    /** commitlint refuses a capital at the start, but not in quotes, which a name such as OAuth therefore gets. */
    private static String uncapitalized(String text) {
        if (!Character.isUpperCase(text.codePointAt(0))) {
            return text;
        }
        if (text.contains(" ") && text.codePoints().noneMatch(Character::isLowerCase)) {
            return text.toLowerCase(Locale.ROOT);
        }
        String word = text.split("[ ,:;'’`]", 2)[0];
        boolean isName = word.codePoints()
                .skip(1)
                .anyMatch(letter -> Character.isUpperCase(letter) || Character.isDigit(letter));
        return (isName ? "`" + word + "`" : word.toLowerCase(Locale.ROOT)) + text.substring(word.length());
    }

    /** The text and then the end, cut between them to fit. Lengths are in UTF-16 units, as commitlint counts them. */
    private static String ended(String text, int start, String end) {
        int room = Math.max(LONGEST_TITLE - end.length(), start + 2);
        if (text.length() <= room) {
            return text + end;
        }
        int space = text.lastIndexOf(' ', room - 1);
        int cut = space > Math.max(start, room - 20) ? space : room - 1;
        return text.substring(0, Character.isLowSurrogate(text.charAt(cut)) ? cut - 1 : cut) + "…" + end;
    }
}
