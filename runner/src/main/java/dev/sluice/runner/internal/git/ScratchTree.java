package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A tree in an index and an empty folder of its own, in which git reads the tree's attributes and no worktree's. */
record ScratchTree(Store store, Path folder, Index index) {
    static <T> T with(Store store, String tree, Function<ScratchTree, T> work) {
        return store.inScratch(root -> {
            Path folder = root.resolve("files");
            Disk.makeFolder(folder);
            Index index = Index.of(store.filters().git(), root.resolve("index"), folder);
            index.read(tree);
            return work.apply(new ScratchTree(store, folder, index));
        });
    }

    /** The tree with these entries in place of its own. */
    static String edit(Store store, String tree, Collection<TreeEntry> entries) {
        return entries.isEmpty()
                ? tree
                : with(store, tree, scratch -> {
                    scratch.index.set(entries);
                    return scratch.index.write();
                });
    }

    /** By raw path, the filter that the tree gives it, if any. */
    static Map<String, String> filters(Store store, String tree, Collection<String> rawPaths) {
        return rawPaths.isEmpty() ? Map.of() : with(store, tree, scratch -> scratch.index.filters(rawPaths));
    }

    /** Writes the entries to the folder, through their filters. */
    void checkOut(List<TreeEntry> entries) {
        index.set(entries);
        List<String> paths = TreeEntry.rawPaths(entries);
        Filters filters = store.filters();
        Index writing = index.filters(paths).containsValue(Lfs.FILTER)
                ? Index.of(filters.gitToFetch(), index.file(), folder)
                : index;
        filters.checked(writing.git().feedFields(paths, "checkout-index", "--force", "-z", "--stdin"));
    }
}
