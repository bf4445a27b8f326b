package dev.sluice.fsm.internal;

import java.util.regex.Pattern;

/** Makes any text safe as a label in a Mermaid diagram. */
public final class MermaidText {
    /** Mermaid takes "direction LR" for a statement wherever it stands in a line. */
    private static final Pattern SPECIAL = Pattern.compile("[^\\p{L}\\p{N} ,.'/?!=+-]|(?<=(?i:direction)) |(?<=-)-");

    private MermaidText() {}

    public static String escape(String text) {
        String line = text.isBlank() ? "\u00a0" : text.strip().replaceAll("\\s+", " ");
        return SPECIAL.matcher(line).replaceAll(match -> "#" + match.group().codePointAt(0) + ";");
    }
}
