package dev.sluice.runner.internal.git;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the conflict markers that a change brings. Those that a file had before, as a test's data may, don't count. */
final class Markers {
    static final String MARKER = "^(<{7}|>{7}) ";

    private Markers() {}

    static List<String> addedTo(Store store, String tree, List<String> parents) {
        List<String> suspects = store.git()
                .attempt("diff-tree", "-r", "-z", "-M", "--name-only", "-G" + MARKER, parents.get(0), tree)
                .orThrow()
                .fields();
        if (suspects.isEmpty()) {
            return suspects;
        }
        Map<String, Integer> before = new HashMap<>();
        parents.forEach(parent -> count(store, parent).forEach((path, lines) -> before.merge(path, lines, Math::max)));
        Map<String, Integer> after = count(store, tree);
        return suspects.stream()
                .filter(path -> after.getOrDefault(path, 0) > before.getOrDefault(path, 0))
                .toList();
    }

    /** Those of a worktree's tracked files that have a marker on the disk. */
    static List<String> inFiles(Index index, List<String> paths) {
        GitResult found = index.git().attempt("grep", "--no-color", "-a", "-l", "-z", "-E", MARKER, "--", paths);
        return found.answer() ? found.fields() : List.of();
    }

    static boolean touchedBetween(Store store, String from, String to) {
        return !store.git()
                .run("log", "--format=%H", "--no-textconv", "-G" + MARKER, to, "^" + from, "--")
                .isEmpty();
    }

    private static Map<String, Integer> count(Store store, String tree) {
        GitResult found = store.git().attempt("grep", "--no-color", "-I", "-c", "-z", "-E", MARKER, tree, "--");
        Map<String, Integer> counts = new HashMap<>();
        if (found.answer()) {
            Matcher file = Pattern.compile(tree + ":([^\0]+)\0(\\d+)").matcher(found.text());
            while (file.find()) {
                counts.put(file.group(1), Integer.parseInt(file.group(2)));
            }
        }
        return counts;
    }
}
