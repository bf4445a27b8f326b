package dev.sluice.github.internal;

import dev.sluice.adapters.internal.Text;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Fits text to GitHub's limits, and marks it so that a repeat can be recognised. */
final class Bodies {
    private Bodies() {}

    static String title(String text) {
        return Text.cut(text.strip(), 256, "…");
    }

    static String body(String text) {
        return Text.cut(text, 65_536);
    }

    /** The marker comes first, where neither a cut nor an unclosed code fence can reach it. */
    static String marked(UUID id, String text) {
        return body(marker(id) + "\n\n" + text);
    }

    static boolean isMarked(UUID id, @Nullable String body) {
        return body != null && body.startsWith(marker(id));
    }

    private static String marker(UUID id) {
        return "<!-- sluice:" + id + " -->";
    }
}
