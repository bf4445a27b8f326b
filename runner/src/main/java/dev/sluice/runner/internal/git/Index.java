package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** An index file of Sluice's own, and the folder that it describes. Paths are raw, as in {@link TreeEntry}. */
record Index(Git git, Path file) {
    private static final Set<String> NO_VALUE = Set.of("unspecified", "unset", "set");

    /** The caller has the index to itself, so a lock on it was left by a crash. */
    static Index of(Git git, Path file, Path folder) {
        Disk.delete(file.resolveSibling(file.getFileName() + ".lock"));
        return new Index(
                git.at(folder)
                        .variable("GIT_WORK_TREE", folder)
                        .variable("GIT_INDEX_FILE", file)
                        .variable("GIT_LITERAL_PATHSPECS", "1")
                        .setting("core.splitIndex", "false")
                        .setting("core.sparseCheckout", "false")
                        .setting("core.untrackedCache", "false")
                        .setting("core.ignoreStat", "false")
                        .setting("core.trustctime", "true")
                        .setting("core.checkStat", "default")
                        .setting("core.fileMode", "true")
                        .setting("core.symlinks", "true")
                        .setting("core.safecrlf", "false"),
                file);
    }

    /** Takes a tree's entries, and leaves the files alone. */
    void read(String tree) {
        git.attempt("read-tree", "--reset", tree).orRefuse();
    }

    String write() {
        return git.attempt("write-tree").orRefuse().text();
    }

    List<TreeEntry> entries() {
        return git.attempt("ls-files", "-z", "--stage").orRefuse().rawFields().stream()
                .map(TreeEntry::parse)
                .toList();
    }

    /** An absent entry removes its path. */
    void set(Collection<TreeEntry> entries) {
        setRaw(entries.stream()
                .map(entry -> entry.mode() + " " + entry.id() + "\t" + entry.rawPath())
                .toList());
    }

    void setRaw(List<String> rawEntries) {
        if (!rawEntries.isEmpty()) {
            git.feedFields(rawEntries, "update-index", "-z", "--index-info").orRefuse();
        }
    }

    void remove(Collection<String> rawPaths) {
        set(rawPaths.stream().map(TreeEntry::absent).toList());
    }

    /** The tracked files that seem to have changed. Git isn't run inside a submodule, whose settings are the agent's. */
    List<Difference> changes() {
        return Difference.parse(git.attempt("diff-files", "-z", "--ignore-submodules=dirty")
                .orRefuse()
                .rawFields());
    }

    /** Lists what is neither tracked nor ignored. A repository of its own is one path, which ends in a slash. */
    GitResult listUntracked() {
        return git.attempt("ls-files", "-z", "--others", "--exclude-standard").orRefuse();
    }

    /** By path, the filter that the folder's attributes give it, if any. */
    Map<String, String> filters(Collection<String> rawPaths) {
        return attribute("filter", rawPaths);
    }

    /** By path, the attribute's value, if it has one. */
    Map<String, String> attribute(String name, Collection<String> rawPaths) {
        Map<String, String> values = new HashMap<>();
        if (!rawPaths.isEmpty()) {
            String[] fields = git.feedFields(rawPaths, "check-attr", "-z", "--stdin", name)
                    .orRefuse()
                    .raw()
                    .split("\0", -1);
            for (int i = 0; i + 2 < fields.length; i += 3) {
                if (!NO_VALUE.contains(fields[i + 2])) {
                    values.put(fields[i], fields[i + 2]);
                }
            }
        }
        return values;
    }

    /** The id that each of the folder's files has as a blob, in the same order. */
    List<String> hash(List<String> rawPaths, String... options) {
        String quoted = rawPaths.stream()
                .map(path -> '"' + path.replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n") + "\"\n")
                .collect(Collectors.joining());
        byte[] input = quoted.getBytes(StandardCharsets.ISO_8859_1);
        return rawPaths.isEmpty()
                ? List.of()
                : git.feed(input, "hash-object", "--stdin-paths", List.of(options))
                        .orRefuse()
                        .lines();
    }
}
