package dev.sluice.runner.internal.git;

import java.util.List;
import java.util.stream.IntStream;

/** A path whose content or mode differs between two trees. */
record Difference(TreeEntry before, TreeEntry after) {
    /** Reads git's raw format: a field of modes and ids, then one with the path. */
    static Difference parse(String modesAndIds, String rawPath) {
        String[] words = modesAndIds.strip().substring(1).split(" ", -1);
        return new Difference(new TreeEntry(words[0], words[2], rawPath), new TreeEntry(words[1], words[3], rawPath));
    }

    static List<Difference> parse(List<String> rawFields) {
        return IntStream.range(0, rawFields.size() / 2)
                .mapToObj(i -> parse(rawFields.get(2 * i), rawFields.get(2 * i + 1)))
                .toList();
    }

    String path() {
        return after.path();
    }

    String rawPath() {
        return after.rawPath();
    }
}
