package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A branch's working files. The {@code .git} folder among them is the agent's own: it borrows the store's objects, has no
 * remote, and is made anew for each job. Sluice never runs git on it, but on the store, with an index kept outside.
 */
final class Worktree {
    private static final Logger LOG = LoggerFactory.getLogger(Worktree.class);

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
                Disk.delete(unresolvedFile());
                return;
            } catch (ServiceException damaged) {
                LOG.warn("Rebuilding {}: {}", folder, damaged.getMessage());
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
        Disk.replaceList(conflictsFile(), merge.conflicts());
        Disk.write(gitFolder().resolve("MERGE_MSG"), message + "\n");
        Disk.write(gitFolder().resolve("MERGE_HEAD"), theirs + "\n");
    }

    /** The files that {@link #beginMerge} left for the agent. */
    List<String> conflicts() {
        return Disk.readList(conflictsFile());
    }

    /** The files for whose conflicts the last job's work was dropped, until the worktree is next reset. */
    List<String> unresolved() {
        return Disk.readList(unresolvedFile());
    }

    void noteUnresolved(List<String> files) {
        Disk.replaceList(unresolvedFile(), files);
    }

    Set<String> dirtyPaths() {
        return new TreeSet<>(git(index())
                .attempt("ls-files", "-z", "--modified", "--others", "--exclude-standard")
                .orThrow()
                .fields());
    }

    Set<String> ignoredPaths() {
        List<String> paths = git(index())
                .attempt("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
                .orThrow()
                .fields();
        // Git also lists a folder that merely has nothing else in it, just before its ignored files.
        return IntStream.range(0, paths.size())
                .filter(i -> !paths.get(i).endsWith("/")
                        || i + 1 == paths.size()
                        || !paths.get(i + 1).startsWith(paths.get(i)))
                .mapToObj(paths::get)
                .collect(Collectors.toCollection(TreeSet::new));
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
        stage(git, rawPath -> !excluded.test(GitResult.readable(rawPath)));
        return git.run("write-tree");
    }

    /** Deleted files go first and by force, since a file or link may have taken the place of their folder. */
    private void stage(Git git, Predicate<String> wanted) {
        List<String> deleted = new ArrayList<>();
        List<String> written = new ArrayList<>();
        Iterator<String> changes = git.attempt("diff-files", "-z", "--name-status", "--ignore-submodules=dirty")
                .orThrow()
                .rawFields()
                .iterator();
        while (changes.hasNext()) {
            (changes.next().equals("D") ? deleted : written).add(changes.next());
        }
        updateIndex(git, "--force-remove", deleted.stream().filter(wanted).toList());
        written.addAll(git.attempt("ls-files", "-z", "--others", "--exclude-standard")
                .orThrow()
                .rawFields());
        written.removeIf(wanted.negate());
        written.stream()
                .filter(path -> path.endsWith("/"))
                .forEach(path -> LOG.warn("Not committing {} on {}: it is a git repository of its own", path, branch));
        updateIndex(git, "--add", written);
    }

    private static void updateIndex(Git git, String action, List<String> rawPaths) {
        if (!rawPaths.isEmpty()) {
            git.feed(GitResult.asInput(rawPaths), "update-index", action, "--replace", "-z", "--stdin");
        }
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

    /** The caller holds the branch's lock, so a lock on the index was left by a crash. */
    private Git git(Path index) {
        Disk.delete(index.resolveSibling(index.getFileName() + ".lock"));
        return store.git()
                .at(folder)
                .variable("GIT_WORK_TREE", folder)
                .variable("GIT_INDEX_FILE", index)
                .variable("GIT_LFS_SKIP_SMUDGE", "1")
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

    private Path unresolvedFile() {
        return records.resolve("unresolved");
    }

    private Path conflictsFile() {
        return records.resolve("conflicts");
    }
}
