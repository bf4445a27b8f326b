package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Worktree.Note;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Leaves a worktree as {@code git merge --no-commit} would, for an agent to conclude. */
record OpenMerge(Store store, Worktree worktree) {
    void begin(String ours, String theirs, Store.Merge merge, String message) {
        List<TreeEntry> sides = merge.stages().stream().map(TreeEntry::parse).toList();
        Set<String> filtered = ScratchTree.filters(store, merge.tree(), TreeEntry.rawPaths(sides))
                .keySet();
        // Markers inside a pointer or a cipher text would mean nothing, so such a file is merged in its plain form.
        Set<String> filteredPaths = filtered.stream().map(GitResult::readable).collect(Collectors.toSet());
        worktree.show(ours, store.undo(ours, merge.tree(), filteredPaths::contains));
        List<String> merged = filtered.stream()
                .filter(rawPath -> mergePlainly(merge, rawPath))
                .map(GitResult::readable)
                .toList();
        Path git = worktree.agentRepository().folder();
        Index draft = worktree.draft();
        draft.remove(TreeEntry.rawPaths(sides));
        draft.setRaw(merge.stages());
        Disk.move(draft.file(), git.resolve("index"));
        worktree.write(Note.MERGING, List.of(theirs));
        worktree.write(Note.FILTERED_CONFLICTS, merged);
        Disk.write(git.resolve("MERGE_MSG"), message + "\n");
        Disk.write(git.resolve("MERGE_HEAD"), theirs + "\n");
    }

    /** False for a binary file, or one that a side deleted, which stays as the branch has it. */
    private boolean mergePlainly(Store.Merge merge, String rawPath) {
        return ScratchTree.with(store, merge.tree(), scratch -> {
            Path root = Objects.requireNonNull(scratch.folder().getParent());
            String path = GitResult.readable(rawPath);
            Disk.write(root.resolve("1"), "");
            for (String stage : merge.stages()) {
                TreeEntry side = TreeEntry.parse(stage);
                if (side.rawPath().equals(rawPath) && side.isFile()) {
                    scratch.checkOut(List.of(side));
                    int tab = stage.indexOf('\t');
                    Disk.move(Inside.resolve(scratch.folder(), path), root.resolve(stage.substring(tab - 1, tab)));
                }
            }
            Optional<Path> file = Inside.find(worktree.folder(), path);
            int conflicts = store.git()
                    .at(root)
                    .attempt("merge-file", "-L", "branch", "-L", "before", "-L", "base", "2", "1", "3")
                    .exit();
            if (file.isEmpty() || conflicts > Byte.MAX_VALUE) {
                return false;
            }
            Disk.move(root.resolve("2"), file.get());
            return true;
        });
    }

    /** The base's commit, if the files still hold the merge. A stash or a reset makes the agent's git forget it. */
    Optional<String> heldIn(String ours, String tree) {
        return worktree.read(Note.MERGING).stream().findFirst().filter(theirs -> {
            Store.Merge merge = store.merge(ours, theirs);
            Set<String> conflicts = Set.copyOf(merge.conflicts());
            Set<String> changed = store.changedPaths(ours, tree);
            Set<String> brought = store.changedPaths(ours, merge.tree());
            brought.removeAll(conflicts);
            return brought.isEmpty() ? conflicts.stream().anyMatch(changed::contains) : changed.containsAll(brought);
        });
    }

    /** The files under a filter in which the agent left the markers. */
    List<String> stillMarked() {
        List<String> files = worktree.read(Note.FILTERED_CONFLICTS);
        return files.isEmpty() ? files : Markers.inFiles(worktree.index(), files);
    }
}
