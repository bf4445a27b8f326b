package dev.sluice.runner.internal.git;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Patterns for paths from the repository's root. A pattern that names a folder covers all that is in it. Case is ignored,
 * as it is by the file system on which a change may be checked out.
 */
final class Globs {
    private static final Pattern TOKEN = Pattern.compile("\\*\\*/|\\*\\*|\\{[^{}]*}|\\[!?[\\w.-]+]|.", Pattern.DOTALL);

    private static final Pattern RANGE = Pattern.compile("[\\w.-]-[\\w.-]");

    private final List<Pattern> patterns;

    Globs(List<String> globs) {
        patterns = globs.stream().map(Globs::compile).toList();
    }

    boolean matches(String path) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(path).matches());
    }

    List<String> among(Collection<String> paths) {
        return paths.stream().filter(this::matches).distinct().sorted().toList();
    }

    /** {@code folder/**} also covers {@code folder} itself, which a link could replace. */
    private static Pattern compile(String glob) {
        String bare = glob.strip().replaceFirst("^\\.?/", "").replaceFirst("/(\\*\\*)?$", "");
        return Pattern.compile(
                regex(bare) + "(/.*)?", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }

    private static String regex(String glob) {
        return TOKEN.matcher(glob).results().map(token -> piece(token.group())).collect(Collectors.joining());
    }

    private static boolean rangesAscend(String set) {
        return RANGE.matcher(set)
                .results()
                .map(MatchResult::group)
                .allMatch(range -> range.charAt(0) <= range.charAt(2));
    }

    private static String piece(String token) {
        if (token.startsWith("{") && token.endsWith("}")) {
            return Arrays.stream(token.substring(1, token.length() - 1).split(",", -1))
                    .map(Globs::regex)
                    .collect(Collectors.joining("|", "(", ")"));
        }
        if (token.startsWith("[") && token.endsWith("]") && rangesAscend(token)) {
            return token.replace('!', '^');
        }
        return switch (token) {
            case "**/" -> "(.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(token);
        };
    }
}
