package dev.sluice.adapters.internal;

/** Fits text to a service's limits. */
public final class Text {
    /** How text that was cut ends. */
    public static final String NOTICE = "\n\n[Cut: the text was too long to post here.]";

    private Text() {}

    /** The text, or its beginning and {@link #NOTICE}, in at most {@code limit} UTF-16 units. */
    public static String cut(String text, int limit) {
        return cut(text, limit, NOTICE);
    }

    /** The same, with another notice. */
    public static String cut(String text, int limit, String notice) {
        if (text.length() <= limit) {
            return text;
        }
        int end = limit - notice.length();
        boolean splitsCharacter = end > 0 && Character.isHighSurrogate(text.charAt(end - 1));
        return text.substring(0, splitsCharacter ? end - 1 : end) + notice;
    }
}
