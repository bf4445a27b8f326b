package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The changes that git makes in an agent's index and not in its files: {@code --chmod} and {@code --renormalize}. */
final class IndexOnly {
    private final Worktree worktree;
    private final Map<String, TreeEntry> before;
    private final List<TreeEntry> staged;

    IndexOnly(Worktree worktree, Map<String, TreeEntry> before, Collection<TreeEntry> tracked) {
        this.worktree = worktree;
        this.before = before;
        this.staged = tracked.stream()
                .filter(entry -> entry.isFile() && !entry.equals(before.get(entry.rawPath())))
                .toList();
    }

    /** Gives each file the mode that was staged for it, unless the file has changed since. */
    void applyModes() {
        Map<TreeEntry, Path> differing = new HashMap<>();
        staged.forEach(entry -> onDisk(entry)
                .filter(file -> Files.isExecutable(file) != isExecutable(entry))
                .ifPresent(file -> differing.put(entry, file)));
        Map<String, Instant> times =
                differing.isEmpty() ? Map.of() : worktree.agentRepository().stagedChangeTimes();
        differing.forEach((entry, file) -> {
            if (changeTime(file).equals(times.get(entry.rawPath()))) {
                file.toFile().setExecutable(isExecutable(entry), false);
            }
        });
    }

    private static boolean isExecutable(TreeEntry entry) {
        return entry.mode().equals("100755");
    }

    private static Instant changeTime(Path file) {
        return Disk.io(() -> (FileTime) Files.getAttribute(file, "unix:ctime")).toInstant();
    }

    /** The raw paths that are stored otherwise in this index, though what the agent staged is the file's normal form. */
    List<String> renormalised(Index index) {
        if (staged.isEmpty()) {
            return List.of();
        }
        Set<String> stored = index.entries().stream()
                .map(entry -> entry.id() + entry.rawPath())
                .collect(Collectors.toSet());
        List<TreeEntry> differing = staged.stream()
                .filter(entry -> before.containsKey(entry.rawPath()) && !stored.contains(entry.id() + entry.rawPath()))
                .filter(entry -> onDisk(entry).filter(Files::isReadable).isPresent())
                .toList();
        List<String> paths = TreeEntry.rawPaths(differing);
        Set<String> filtered = index.filters(paths).keySet();
        Set<String> encoded = index.attribute("working-tree-encoding", paths).keySet();
        List<TreeEntry> plain = differing.stream()
                .filter(entry -> !filtered.contains(entry.rawPath()) && !encoded.contains(entry.rawPath()))
                .toList();
        // Hashing reads no index, so it converts line ends whatever the stored file has.
        Iterator<String> normal =
                index.hash(plain.stream().map(TreeEntry::rawPath).toList()).iterator();
        return TreeEntry.rawPaths(
                plain.stream().filter(entry -> normal.next().equals(entry.id())).toList());
    }

    private Optional<Path> onDisk(TreeEntry entry) {
        return Inside.file(worktree.folder(), entry.path());
    }
}
