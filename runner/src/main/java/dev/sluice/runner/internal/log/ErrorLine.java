package dev.sluice.runner.internal.log;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Picks the line of a failed program's output that says what went wrong. */
public final class ErrorLine {
    /** A line that calls itself an error. */
    private static final Pattern STATED =
            Pattern.compile("(?i:\\b(?:error|fatal|panic)(?:\\[\\w+]| [A-Z]+\\d+)?[:\\]!]|^\\W*(?:error|fatal)\\b)"
                    + "|(?:Error|Exception)(?::|$)|\\b(?:ERROR|FATAL|ERR!)(?!\\w)|^npm error |panicked at");

    private static final Pattern HINTED = Pattern.compile(
            "(?i)\\b(?:errors?|failed|fails?|failure|cannot|can't|could ?n[o']t"
                    + "|unable to|not found|no such|denied|refused|invalid|timed out|killed|aborted|segmentation fault)\\b");

    /** A stack's frames, warnings, counts of nothing, and agents' events, which quote all sorts of things. */
    private static final Pattern INNOCENT = Pattern.compile(
            "(?i)^\\s+(?:at |raise |throw )|^\\W*warn(?:ing)?\\b|^\\{\"type\"|^(?!.*\\b[1-9]\\d* (?:errors?|fail))"
                    + ".*\\b(?:0|no) (?:errors?|fail)");

    /** These tools mark every line of their report, and end it with advice. */
    private static final Pattern REPORT = Pattern.compile("\\[ERROR]|npm (?:ERR!|error)");

    /** What a wrapper adds after the error of what it ran. */
    private static final Pattern SEQUEL = Pattern.compile(
            "g?make(?:\\[\\d+])?: \\*\\*\\*|error Command failed|error: (?:could not compile|aborting due)");

    private static final Pattern TIME = Pattern.compile("^\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d\\S* +");

    private static final int LAST_LINES = 20;
    private static final int LOOKED_AT = 400;

    private ErrorLine() {}

    /** The streams are plain text, and the likelier one comes first. */
    public static Optional<String> in(List<String> streams) {
        List<List<String>> all = streams.stream()
                .map(text -> text.lines().filter(line -> !line.isBlank()).toList())
                .toList();
        return search(all, STATED, LAST_LINES)
                .or(() -> search(all, HINTED, 3))
                .or(() -> search(all, STATED, Integer.MAX_VALUE))
                .or(() -> search(all, HINTED, LAST_LINES))
                .map(line -> TIME.matcher(line.strip()).replaceFirst(""));
    }

    private static Optional<String> search(List<List<String>> streams, Pattern sign, int reach) {
        return streams.stream()
                .flatMap(lines -> last(lines, sign, reach).stream())
                .findFirst();
    }

    private static Optional<String> last(List<String> lines, Pattern sign, int reach) {
        for (int i = lines.size() - 1; i >= Math.max(0, lines.size() - reach); i--) {
            String line =
                    lines.get(i).substring(0, Math.min(LOOKED_AT, lines.get(i).length()));
            if (sign.matcher(line).find()
                    && !INNOCENT.matcher(line).find()
                    && !SEQUEL.matcher(line).lookingAt()) {
                return Optional.of(REPORT.matcher(line).lookingAt() ? startOfReport(lines, i) : lines.get(i));
            }
        }
        return Optional.empty();
    }

    private static String startOfReport(List<String> lines, int within) {
        int first = within;
        while (first > 0 && REPORT.matcher(lines.get(first - 1)).lookingAt()) {
            first--;
        }
        return lines.subList(first, within + 1).stream()
                .filter(line -> !line.matches("npm \\S+ (?:code|errno|syscall|path) .*|(?:\\[ERROR]|npm \\S+)\\s*"))
                .findFirst()
                .orElse(lines.get(within));
    }
}
