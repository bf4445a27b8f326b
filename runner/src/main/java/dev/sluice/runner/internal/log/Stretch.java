package dev.sluice.runner.internal.log;

import java.util.List;

/**
 * The entries between two places of a file.
 *
 * @param last whether no whole line followed
 * @param unfinished what stands after the last stretch, and will come again with its line's end
 * @param size the file's, in bytes
 */
public record Stretch(
        Place from, Place to, List<LogEntry> entries, boolean last, List<LogEntry> unfinished, long size) {
    static Stretch empty(Place at, long size) {
        return new Stretch(at, at, List.of(), true, List.of(), size);
    }

    public boolean first() {
        return from.offset() == 0;
    }
}
