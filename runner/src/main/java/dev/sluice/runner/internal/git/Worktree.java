package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * A branch's working files. The {@code .git} folder among them is the agent's own: it borrows the store's objects, has no
 * remote, and is made anew for each job. Sluice never runs git on it, but on the store, with an index kept outside.
 */
final class Worktree {
    /** These belong to what a hook set up, and are costly to get again. */
    private static final Set<String> KEPT_GIT_FOLDERS = Set.of("modules", "lfs");

    private final Store store;
    private final String branch;
    private final Path folder;
    private final Path records;

    Worktree(Store store, String branch, Path folder, Path records) {
        this.store = store;
        this.branch = branch;
        this.folder = folder;
        this.records = records;
    }

    Path folder() {
        return folder;
    }

    Spared spared() {
        return new Spared(folder, records);
    }

    Path gitFolder() {
        return folder.resolve(".git");
    }

    /** The index is written last and removed first, so a half-made worktree doesn't count. */
    boolean exists() {
        return Files.exists(index()) && Disk.isFolder(folder);
    }

    void remove() {
        Disk.delete(index());
        Disk.delete(folder);
        Disk.delete(records);
    }

    /** Makes the files match a commit. Spared files stay, and so do ignored ones such as a build's caches. */
    void reset(String commit, Remote remote) {
        if (exists()) {
            try {
                renewGitFolder(commit, remote);
                spared().shelteredFrom(
                                () -> {
                                    git(index()).run("read-tree", "--reset", "-u", commit);
                                    git(index()).run("clean", "-ffdq");
                                },
                                List.of());
                shareIndex();
                return;
            } catch (ServiceException damaged) {
                LoggerFactory.getLogger(Worktree.class).warn("Rebuilding {}: {}", folder, damaged.getMessage());
            }
        }
        remove();
        Disk.makeFolder(folder);
        Disk.makeFolder(records);
        restore(commit, remote);
    }

    /** Makes the tracked files match a commit. */
    void restore(String commit, Remote remote) {
        renewGitFolder(commit, remote);
        checkOut(commit);
        shareIndex();
    }

    void checkOut(String tree) {
        checkOut(tree, List.of());
    }

    private void checkOut(String tree, List<String> evenIfSpared) {
        spared().shelteredFrom(() -> git(index()).run("read-tree", "--reset", "-u", tree), evenIfSpared);
    }

    /** Counts every file that differs from the commit as an uncommitted change. */
    void track(String commit) {
        git(index()).run("read-tree", "--reset", commit);
    }

    void renewGitFolder(String commit, Remote remote) {
        Path git = gitFolder();
        Disk.makeFolder(git);
        Disk.delete(git.resolve("MERGE_HEAD"));
        Disk.children(git).stream()
                .filter(child -> !KEPT_GIT_FOLDERS.contains(String.valueOf(child.getFileName())))
                .forEach(Disk::delete);
        Disk.delete(conflictsFile());
        Disk.write(git.resolve("config"), store.config(false));
        Disk.write(git.resolve("objects/info/alternates"), store.folder().resolve("objects") + "\n");
        Disk.makeFolder(git.resolve("info"));
        Disk.makeFolder(git.resolve("hooks"));
        Disk.read(store.folder().resolve("shallow")).ifPresent(cut -> Disk.write(git.resolve("shallow"), cut));
        String baseTip = remote.baseTip() + "\n";
        Disk.write(git.resolve(Mark.FETCHED.of(remote.base())), baseTip);
        Disk.write(git.resolve(Mark.TIP.of(remote.base())), baseTip);
        Disk.write(git.resolve(Mark.TIP.of(branch)), commit + "\n");
        Disk.write(git.resolve("HEAD"), "ref: " + Mark.TIP.of(branch) + "\n");
    }

    void shareIndex() {
        Disk.copy(index(), gitFolder().resolve("index"));
    }

    /** Leaves things as {@code git merge --no-commit} would. */
    void beginMerge(Store.Merge merge, String theirs, String message) {
        checkOut(merge.tree(), merge.conflicts());
        List<String> entries = new ArrayList<>();
        merge.stages().forEach(stage -> entries.add("0 " + "0".repeat(40) + stage.substring(stage.indexOf('\t'))));
        entries.addAll(merge.stages());
        Disk.copy(index(), draftIndex());
        git(draftIndex()).feed(GitResult.asInput(entries), "update-index", "-z", "--index-info");
        Disk.move(draftIndex(), gitFolder().resolve("index"));
        Disk.write(conflictsFile(), String.join("\0", merge.conflicts()));
        Disk.write(gitFolder().resolve("MERGE_MSG"), message + "\n");
        Disk.write(gitFolder().resolve("MERGE_HEAD"), theirs + "\n");
    }

    /** The files that {@link #beginMerge} left for the agent. */
    List<String> conflicts() {
        return Disk.read(conflictsFile()).map(text -> List.of(text.split("\0"))).orElse(List.of());
    }

    Set<String> dirtyPaths() {
        return dirty(index()).stream().map(GitResult::readable).collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Stores the files as they are now, and returns their tree.
     *
     * @param committed the agent's own last commit, if any, which may track files that are otherwise ignored
     * @param excluded the paths to leave as they were checked out
     */
    String snapshot(Optional<String> committed, Predicate<String> excluded) {
        Disk.copy(index(), draftIndex());
        Git git = git(draftIndex());
        if (committed.isPresent()) {
            String checkedOut = git.run("write-tree");
            git.run("read-tree", "--reset", committed.get());
            undo(store.differences(checkedOut, committed.get()), excluded);
        }
        List<String> changed = dirty(draftIndex()).stream()
                .filter(path -> !excluded.test(GitResult.readable(path)))
                .toList();
        if (!changed.isEmpty()) {
            git.feed(GitResult.asInput(changed), "update-index", "--add", "--remove", "--replace", "-z", "--stdin");
        }
        return git.run("write-tree");
    }

    /** Takes the last snapshot for what is checked out. */
    void adoptSnapshot() {
        Disk.move(draftIndex(), index());
    }

    /** The tree with the unwanted ones of these differences undone. */
    String without(String tree, List<Store.Difference> differences, Predicate<String> unwanted) {
        git(draftIndex()).run("read-tree", tree);
        undo(differences, unwanted);
        return git(draftIndex()).run("write-tree");
    }

    private void undo(List<Store.Difference> differences, Predicate<String> unwanted) {
        List<String> entries = differences.stream()
                .filter(difference -> unwanted.test(difference.path()))
                .map(Store.Difference::undo)
                .toList();
        if (!entries.isEmpty()) {
            git(draftIndex()).feed(GitResult.asInput(entries), "update-index", "-z", "--index-info");
        }
    }

    /** Deleted files come first, since a file or link may have taken the place of their folder. */
    private List<String> dirty(Path index) {
        return git(index)
                .attempt("ls-files", "-z", "-t", "--deleted", "--modified", "--others", "--exclude-standard")
                .orThrow()
                .rawFields()
                .stream()
                .sorted(Comparator.comparing(entry -> entry.charAt(0) == '?'))
                .map(entry -> entry.substring(2))
                .distinct()
                .toList();
    }

    /** The caller holds the branch's lock, so a lock on the index was left by a crash. */
    private Git git(Path index) {
        Disk.delete(index.resolveSibling(index.getFileName() + ".lock"));
        return store.git()
                .at(folder)
                .variable("GIT_WORK_TREE", folder)
                .variable("GIT_INDEX_FILE", index)
                .setting("core.splitIndex", "false")
                .setting("core.sparseCheckout", "false")
                .setting("core.untrackedCache", "false")
                .setting("core.ignoreStat", "false")
                .setting("core.safecrlf", "false");
    }

    private Path index() {
        return records.resolve("index");
    }

    private Path draftIndex() {
        return records.resolve("draft-index");
    }

    private Path conflictsFile() {
        return records.resolve("conflicts");
    }
}
