package dev.sluice.runner.internal.git;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a tree or an index holds at one path.
 *
 * @param rawPath one character for each byte, so that any name can be handed back to git
 */
record TreeEntry(String mode, String id, String rawPath) {
    static final String GITLINK = "160000";
    private static final String ABSENT = "000000";

    static TreeEntry absent(String rawPath) {
        return new TreeEntry(ABSENT, "0".repeat(40), rawPath);
    }

    /** Reads a field of {@code ls-tree}, or of {@code ls-files --stage}. */
    static TreeEntry parse(String rawField) {
        int tab = rawField.indexOf('\t');
        String[] words = rawField.substring(0, tab).split(" ", -1);
        return new TreeEntry(words[0], GitNames.isCommit(words[1]) ? words[1] : words[2], rawField.substring(tab + 1));
    }

    static List<String> rawPaths(Collection<TreeEntry> entries) {
        return entries.stream().map(TreeEntry::rawPath).distinct().toList();
    }

    /** The entries in as few lists as it takes for none to have two versions of a path, which no folder can hold at once. */
    static Collection<List<TreeEntry>> apart(List<TreeEntry> entries) {
        Map<String, Integer> versions = new HashMap<>();
        return entries.stream()
                .collect(Collectors.groupingBy(entry -> versions.merge(entry.rawPath(), 1, Integer::sum)))
                .values();
    }

    String path() {
        return GitResult.readable(rawPath);
    }

    boolean exists() {
        return !mode.equals(ABSENT);
    }

    /** Neither a link nor a submodule. */
    boolean isFile() {
        return mode.startsWith("100");
    }

    /** The commit at which a submodule is pinned. */
    boolean isGitlink() {
        return mode.equals(GITLINK);
    }
}
