package dev.sluice.fsm.internal;

import java.util.regex.Pattern;

/** Makes any text safe as a label in a Mermaid diagram. */
public final class MermaidText {
    private static final Pattern SPECIAL = Pattern.compile(String.join(
            "|",
            "[^\\p{L}\\p{N} ,.'/?!=+_-]",
            // An underscore inside a word starts no emphasis.
            "(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])",
            "(?<=-)-",
            // Mermaid takes "direction LR" for a statement wherever it stands in a line.
            "(?<=(?i:direction)) "));

    private MermaidText() {}

    public static String escape(String text) {
        String line = text.isBlank() ? "\u00a0" : text.strip().replaceAll("\\s+", " ");
        return SPECIAL.matcher(line).replaceAll(match -> "#" + match.group().codePointAt(0) + ";");
    }
}
