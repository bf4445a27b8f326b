package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What workspace hooks did to tracked files, kept as a commit and its parent. It is laid over every checkout and taken out
 * of every snapshot, so that an agent can edit the same files.
 */
record HookEdits(Store store, Path record) {
    /** From now on, whatever differs between the two trees is the hooks' doing. */
    void note(String plain, String hooked) {
        Optional<String> earlier = commit();
        if (store.differ(plain, hooked)) {
            String commit = store.draft(hooked, store.draft(plain));
            store.set(RefKind.HOOK_EDITS, commit, commit);
            Disk.replace(record, commit);
        } else {
            Disk.delete(record);
        }
        earlier.filter(commit -> !commit().equals(earlier))
                .ifPresent(commit -> store.clear(RefKind.HOOK_EDITS, commit));
    }

    void forget() {
        commit().ifPresent(commit -> store.clear(RefKind.HOOK_EDITS, commit));
        Disk.delete(record);
    }

    Set<String> paths() {
        return edits().stream().map(Difference::path).collect(Collectors.toSet());
    }

    /** The edited files that were written again, after the hooks and the checkout, and still have the hooks' content. */
    List<String> rewrittenIn(Path folder, String files, long checkedOutAt) {
        long given = Math.max(checkedOutAt, record.toFile().lastModified());
        List<String> rewritten = paths().stream()
                .filter(path -> Inside.file(folder, path)
                        .filter(file -> file.toFile().lastModified() > given)
                        .isPresent())
                .sorted()
                .collect(Collectors.toCollection(ArrayList::new));
        if (!rewritten.isEmpty()) {
            rewritten.removeAll(store.changedPaths(commit().orElseThrow(), files));
        }
        return rewritten;
    }

    /** The tree with the hooks' edits. One that no longer fits its file is dropped. */
    String layOver(String tree) {
        return commit().map(commit -> {
                    Store.Merge merge = store.merge(commit + "^", tree, commit);
                    String hooked = store.undo(tree, merge.tree(), merge.conflicts()::contains);
                    note(tree, hooked);
                    return hooked;
                })
                .orElse(tree);
    }

    /** The files less the hooks' edits. Where those can't be told from the agent's, the file stays as it is committed. */
    StoredFiles takeOutOf(StoredFiles files) {
        Optional<String> commit = commit();
        if (commit.isEmpty()) {
            return files;
        }
        Store.Merge merge = store.merge(commit.get(), commit.get() + "^", files.tree());
        List<String> conflicts = merge.conflicts();
        Map<String, TreeEntry> byAgent = store.differences(commit.get(), files.tree()).stream()
                .collect(Collectors.toMap(Difference::path, Difference::after));
        List<TreeEntry> settled = new ArrayList<>();
        List<String> unkept = new ArrayList<>(files.unkept());
        for (Difference edit : edits()) {
            if (conflicts.contains(edit.path())) {
                Optional<TreeEntry> kept =
                        Optional.ofNullable(byAgent.get(edit.path())).flatMap(left -> agentsPart(edit, left));
                settled.add(kept.orElse(edit.before()));
                if (kept.isEmpty()) {
                    unkept.add(edit.path() + " was changed by a workspace hook and by the agent, and the agent's part"
                            + " can't be told from the hook's");
                }
            }
        }
        Set<String> edited = paths();
        String merged =
                store.undo(files.tree(), merge.tree(), path -> conflicts.contains(path) && !edited.contains(path));
        return new StoredFiles(ScratchTree.edit(store, merged, settled), files.tree(), unkept);
    }

    /** Git won't merge neighbouring lines, yet the usual hook appends to a file, and so may the agent. */
    private Optional<TreeEntry> agentsPart(Difference edit, TreeEntry left) {
        if (!left.exists() || !edit.after().exists()) {
            return Optional.of(left);
        }
        if (!Stream.of(edit.before(), edit.after(), left).allMatch(TreeEntry::isFile)) {
            return Optional.empty();
        }
        String before = store.bytes(edit.before().id());
        String after = store.bytes(edit.after().id());
        String text = store.bytes(left.id());
        if (!after.startsWith(before) || after.equals(before)) {
            return Optional.empty();
        }
        String appended = after.substring(before.length());
        int at = text.indexOf(appended);
        if (at < 0
                || at != text.lastIndexOf(appended)
                || (at > 0 && before.endsWith("\n") && text.charAt(at - 1) != '\n')) {
            return Optional.empty();
        }
        byte[] rest =
                (text.substring(0, at) + text.substring(at + appended.length())).getBytes(StandardCharsets.ISO_8859_1);
        String id =
                store.git().feed(rest, "hash-object", "-w", "--stdin").orThrow().text();
        return Optional.of(new TreeEntry(left.mode(), id, left.rawPath()));
    }

    /** Once a snapshot is committed, the hooks' edits are what its files still hold beyond it. */
    void carryOver(StoredFiles snapshot) {
        if (commit().isPresent()) {
            note(snapshot.tree(), snapshot.files());
        }
    }

    private List<Difference> edits() {
        return commit().map(commit -> store.differences(commit + "^", commit)).orElse(List.of());
    }

    private Optional<String> commit() {
        return Disk.read(record).filter(GitNames::isCommit);
    }
}
