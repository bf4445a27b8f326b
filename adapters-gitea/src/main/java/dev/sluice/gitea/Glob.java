package dev.sluice.gitea;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The patterns by which protection names required checks. A star spans slashes too. */
final class Glob {
    private static final Pattern PART = Pattern.compile("\\\\.|\\*+|\\[!?[^\\]]++]|.", Pattern.DOTALL);

    private Glob() {}

    static boolean matches(String glob, String name) {
        StringBuilder regex = new StringBuilder();
        int braces = 0;
        for (Matcher parts = PART.matcher(glob); parts.find(); ) {
            String part = parts.group();
            braces += part.equals("{") ? 1 : 0;
            regex.append(translated(part, braces > 0));
            braces -= part.equals("}") && braces > 0 ? 1 : 0;
        }
        try {
            return Pattern.compile(regex.toString(), Pattern.DOTALL)
                    .matcher(name)
                    .matches();
        } catch (PatternSyntaxException malformed) {
            return glob.equals(name);
        }
    }

    private static String translated(String part, boolean inBraces) {
        return switch (part.charAt(0)) {
            case '*' -> ".*";
            case '?' -> ".";
            case '{' -> "(?:";
            case '}' -> inBraces ? ")" : "\\}";
            case ',' -> inBraces ? "|" : ",";
            case '[' -> part.replaceFirst("^\\[!", "[^");
            case '\\' -> Pattern.quote(part.substring(1));
            default -> Pattern.quote(part);
        };
    }
}
