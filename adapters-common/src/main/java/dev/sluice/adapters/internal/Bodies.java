package dev.sluice.adapters.internal;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fits text to GitHub's limits, which Gitea's exceed, and marks it so that a repeat can be recognised. */
public final class Bodies {
    private static final Pattern MARKER =
            Pattern.compile("\\A<!-- sluice:(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}) -->\\R{0,2}");

    static final int LONGEST = 65_536;

    private Bodies() {}

    public static String title(String text) {
        return Text.cut(text.strip(), 256, "…");
    }

    public static String body(String text) {
        return Text.cut(text, LONGEST);
    }

    /** The marker comes first, where neither a cut nor an unclosed code fence can reach it. */
    public static String marked(UUID id, String text) {
        return body("<!-- sluice:" + id + " -->\n\n" + text);
    }

    /** The id in the marker that begins the text, which anyone may have typed. */
    public static Optional<UUID> markOf(String body) {
        Matcher marker = MARKER.matcher(body);
        return marker.lookingAt() ? Optional.of(UUID.fromString(marker.group(1))) : Optional.empty();
    }

    public static String unmarked(String body) {
        return MARKER.matcher(body).replaceFirst("");
    }
}
