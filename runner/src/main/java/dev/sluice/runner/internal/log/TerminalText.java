package dev.sluice.runner.internal.log;

import java.util.regex.Pattern;

/** Makes plain text of what a program printed for a terminal. */
public final class TerminalText {
    /** Colours and moves of the cursor; titles and links; and the short codes. */
    private static final Pattern CODE = Pattern.compile(
            "(?:\\e\\[|\\x9B)[0-?]*+[ -/]*+[@-~]" + "|\\e[\\]PX^_][^\\a\\e\\n]*+(?:\\a|\\e\\\\)" + "|\\e[ -/]*+[0-~]");

    private static final Pattern BACK_TO_THE_MARGIN = Pattern.compile("\\e\\[(?:[01]?G|[12]K)");

    private TerminalText() {}

    /** The text without codes or control characters. Of a line that was rewritten, as progress is, the last form stays. */
    public static String plain(String text) {
        String bare =
                hasCodes(text) ? withoutCodes(BACK_TO_THE_MARGIN.matcher(text).replaceAll("\r")) : text;
        StringBuilder shown = new StringBuilder(bare.length());
        int lineStart = 0;
        boolean returned = false;
        for (int i = 0; i < bare.length(); i++) {
            char next = bare.charAt(i);
            if (next == '\n') {
                lineStart = shown.append(next).length();
                returned = false;
            } else if (next == '\r') {
                returned = true;
            } else if (next == '\b' && shown.length() > lineStart) {
                shown.setLength(shown.offsetByCodePoints(shown.length(), -1));
            } else if (next == '\t' || !(Character.isISOControl(next) || next == '\uFEFF')) {
                if (returned) {
                    shown.setLength(lineStart);
                    returned = false;
                }
                shown.append(next);
            }
        }
        return shown.toString();
    }

    static String withoutCodes(String text) {
        return hasCodes(text) ? CODE.matcher(text).replaceAll("") : text;
    }

    private static boolean hasCodes(String text) {
        return text.indexOf('\033') >= 0 || text.indexOf(0x9B) >= 0;
    }
}
