package dev.sluice.runner.internal.log;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place between two stretches of a file, which can be found again after the file's middle is left out or its secrets
 * are taken out.
 *
 * @param leftOut by how many bytes the cap on output had shortened the file
 * @param anchor a hash of what precedes the place, without secrets
 */
public record Place(long offset, long leftOut, int anchor) {
    public static final Place START = new Place(0, 0, 0);

    private static final Pattern WRITTEN = Pattern.compile("(\\d{1,17})\\.(-?\\d{1,17})\\.(\\p{XDigit}{1,8})");

    public static Optional<Place> parse(String text) {
        return Optional.of(WRITTEN.matcher(text))
                .filter(Matcher::matches)
                .map(parts -> new Place(
                        Long.parseLong(parts.group(1)),
                        Long.parseLong(parts.group(2)),
                        Integer.parseUnsignedInt(parts.group(3), 16)));
    }

    @Override
    public String toString() {
        return offset + "." + leftOut + "." + Integer.toHexString(anchor);
    }
}
