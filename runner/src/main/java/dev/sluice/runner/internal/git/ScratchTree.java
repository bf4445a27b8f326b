package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A tree in an index and an empty folder of its own, in which git reads the tree's attributes and no worktree's. */
final class ScratchTree {
    private final Store store;
    private final Path folder;
    private final Index index;

    private ScratchTree(Store store, Path root) {
        this.store = store;
        this.folder = root.resolve("files");
        Disk.makeFolder(folder);
        this.index = Index.of(store.filters().git(), root.resolve("index"), folder);
    }

    static <T> T with(Store store, String tree, Function<ScratchTree, T> work) {
        return store.inScratch(root -> {
            ScratchTree scratch = new ScratchTree(store, root);
            scratch.index.read(tree);
            return work.apply(scratch);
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

    Index index() {
        return index;
    }

    Path folder() {
        return folder;
    }

    /** Writes the entries to the folder, through their filters. */
    void checkOut(List<TreeEntry> entries) {
        index.set(entries);
        store.filters()
                .checked(index.git()
                        .feedFields(TreeEntry.rawPaths(entries), "checkout-index", "--force", "-z", "--stdin"));
    }
}
