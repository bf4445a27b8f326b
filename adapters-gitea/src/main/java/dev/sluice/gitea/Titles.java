package dev.sluice.gitea;

import dev.sluice.adapters.internal.Text;
import java.util.regex.Pattern;

/** Gitea's titles, which are short, and whose first word makes a pull request a draft. */
final class Titles {
    /** Gitea keeps 255 characters, and a draft needs five of them. */
    private static final int LONGEST = 250;

    private static final Pattern DRAFT = Pattern.compile("(?i)\\A(?:\\s*+(?:WIP:|\\[WIP]))++\\s*+");

    private Titles() {}

    static String fitted(String title) {
        return Text.cut(title.strip(), LONGEST, "…");
    }

    /** Without what would make it a draft's. */
    static String plain(String title) {
        String plain = DRAFT.matcher(title).replaceFirst("");
        return plain.isBlank() ? "Untitled" : plain;
    }

    static String of(String plain, boolean draft) {
        return draft ? "WIP: " + plain : plain;
    }
}
