package dev.sluice.runner.internal.git;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sees that each file which is about to be stored goes through its filter exactly once, and comes back whole in a clone. */
record Conversions(Store store, Index index, Path folder, String checkedOut) {
    /** The files that didn't change but get another filter, as after {@code git lfs track}, or another encoding. */
    List<TreeEntry> changedBy(List<TreeEntry> files) {
        List<String> paths = TreeEntry.rawPaths(files);
        Set<TreeEntry> converted = new LinkedHashSet<>();
        for (String name : List.of("filter", "working-tree-encoding")) {
            Map<String, String> earlier =
                    ScratchTree.with(store, checkedOut, tree -> tree.index().attribute(name, paths));
            Map<String, String> now = index.attribute(name, paths);
            files.stream()
                    .filter(file -> !Objects.equals(earlier.get(file.rawPath()), now.get(file.rawPath())))
                    .forEach(converted::add);
        }
        return List.copyOf(converted);
    }

    /** The readable files among these, each with the id of its bytes as they are on the disk. */
    List<TreeEntry> onDisk(Collection<String> rawPaths) {
        Map<String, Path> files = new LinkedHashMap<>();
        rawPaths.forEach(rawPath -> Inside.file(folder, GitResult.readable(rawPath))
                .filter(Files::isReadable)
                .ifPresent(file -> files.put(rawPath, file)));
        Iterator<String> ids =
                index.hash(List.copyOf(files.keySet()), "--no-filters").iterator();
        List<TreeEntry> entries = new ArrayList<>();
        files.forEach((rawPath, file) ->
                entries.add(new TreeEntry(Files.isExecutable(file) ? "100755" : "100644", ids.next(), rawPath)));
        return entries;
    }

    /** The agent's git has no key, so it may have written a file as history stores it. Cleaning that would encrypt it twice. */
    List<TreeEntry> cipherTexts(Collection<String> rawPaths, String commit, String trusted) {
        if (store.filters().own().isEmpty() || rawPaths.isEmpty()) {
            return List.of();
        }
        Map<String, String> filters = index.filters(rawPaths);
        filters.values().retainAll(store.filters().own());
        Set<String> current = Stream.of(checkedOut, trusted)
                .flatMap(tree -> store.filters().encrypted(tree).stream())
                .map(file -> file.stored().id())
                .collect(Collectors.toSet());
        return onDisk(filters.keySet()).stream()
                .filter(file -> current.contains(file.id()) || (wasStored(file, commit, trusted) && decrypts(file)))
                .toList();
    }

    private boolean decrypts(TreeEntry file) {
        return store.filters().bypassed(checkedOut, List.of(file)).isEmpty()
                && !store.filters().encrypted(checkedOut, List.of(file)).isEmpty();
    }

    private boolean wasStored(TreeEntry file, String commit, String trusted) {
        return store.git().attempt("cat-file", "-e", file.id()).succeeded()
                && !index.git()
                        .run(
                                "log",
                                "-1",
                                "--format=%H",
                                "--find-object=" + file.id(),
                                commit,
                                trusted,
                                "--",
                                file.path())
                        .isEmpty();
    }

    /** By path, what is wrong with each of the stored files that a fresh clone wouldn't get back. */
    Map<String, String> unsound(String tree, Collection<String> rawPaths) {
        Map<String, String> applied = index.filters(rawPaths);
        Map<String, String> declared = ScratchTree.filters(store, tree, rawPaths);
        Map<String, String> faults = new HashMap<>();
        rawPaths.stream()
                .filter(rawPath -> !Objects.equals(applied.get(rawPath), declared.get(rawPath)))
                .forEach(rawPath -> faults.put(
                        GitResult.readable(rawPath), "gets its filter from a .gitattributes that isn't committed"));
        if (declared.containsValue(Lfs.FILTER) && store.filters().canRun(Lfs.FILTER)) {
            List<TreeEntry> files = store.differences(checkedOut, tree).stream()
                    .map(Difference::after)
                    .filter(file -> file.isFile() && Lfs.FILTER.equals(declared.get(file.rawPath())))
                    .toList();
            Map<String, String> empty = Blobs.pointers(store, files);
            empty.values().removeIf(new Lfs(store)::hasContent);
            files.stream()
                    .filter(file -> empty.containsKey(file.id()))
                    .forEach(file -> faults.put(file.path(), "is an LFS pointer to content that exists nowhere"));
        }
        return faults;
    }
}
