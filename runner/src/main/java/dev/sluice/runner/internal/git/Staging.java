package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Worktree.Note;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stores a worktree's files, and names each change that it can't store. Content comes from the disk alone, so that all of
 * it passes through the filters. The agent's index says only which ignored files it meant to track, and {@link IndexOnly}.
 */
final class Staging {
    /** Past this many, it is no longer worth a process each to find which further files git refuses. */
    private static final int MOST_REFUSALS = 20;

    private final Store store;
    private final Worktree worktree;
    private final Conversions conversions;
    private final Submodules submodules;
    private final Index index;
    private final String checkedOut;
    private final Map<String, TreeEntry> before;
    private final Predicate<String> spared;
    private final Set<String> unkept = new TreeSet<>();

    /** The raw paths of the files to store. */
    private final Set<String> written = new TreeSet<>();

    /** The hooks' files that git would store too. */
    private final Set<String> hooks = new TreeSet<>();

    Staging(Store store, Worktree worktree, Submodules submodules) {
        this.store = store;
        this.worktree = worktree;
        this.submodules = submodules;
        this.index = worktree.draft();
        this.checkedOut = index.write();
        this.before = byPath(index.entries());
        this.spared = worktree.spared().covering();
        this.conversions = new Conversions(store, index, worktree.folder(), checkedOut);
    }

    StoredFiles run(String commit, String trusted, Supplier<List<String>> barred) {
        Map<String, TreeEntry> tracked =
                worktree.agentRepository().tracked().map(Staging::byPath).orElse(before);
        IndexOnly indexOnly = new IndexOnly(
                worktree,
                before,
                tracked.values().stream()
                        .filter(entry -> !spared.test(entry.path()))
                        .toList());
        indexOnly.applyModes();
        removeDeleted(tracked);
        skipUntouched(barred);
        Set<String> pinned = settleGitlinks(tracked);
        findUntracked(pinned);
        Stream.concat(filesAmong(tracked.values()), worktree.read(Note.NESTED).stream())
                .filter(rawPath -> !before.containsKey(rawPath) && isOnDisk(rawPath))
                .filter(rawPath -> pinned.stream().noneMatch(path -> rawPath.startsWith(path + "/")))
                .forEach(this::note);
        findConverted();
        if (written.stream().anyMatch(path -> path.endsWith(".gitignore"))) {
            removeIgnored(barred.get());
        }
        for (String path : worktree.spared().changedAmong(hooks)) {
            unkept.add(path
                    + " was changed by the agent, but belongs to what a workspace hook made, which is never committed");
        }
        List<TreeEntry> cipherTexts = conversions.cipherTexts(written, commit, trusted);
        index.set(cipherTexts);
        cipherTexts.forEach(file -> written.remove(file.rawPath()));
        add(List.copyOf(written));
        List<String> renormalised = indexOnly.renormalised(index);
        index.remove(renormalised);
        add(renormalised);
        String stored = index.write();
        Map<String, String> unsound = conversions.unsound(stored, written);
        unsound.forEach((path, fault) -> unkept.add(path + " " + fault));
        String tree = unsound.isEmpty() ? stored : store.undo(checkedOut, stored, unsound::containsKey);
        return new StoredFiles(tree, tree, List.copyOf(unkept));
    }

    /** A file that was committed against its attributes, with CRLF say, looks changed to git though nobody touched it. */
    private void skipUntouched(Supplier<List<String>> barred) {
        List<TreeEntry> untouched = conversions.onDisk(written).stream()
                .filter(file -> file.equals(before.get(file.rawPath())))
                .toList();
        List<String> toStoreAnew = untouched.isEmpty() ? List.of() : barred.get();
        untouched.stream()
                .filter(file -> !toStoreAnew.contains(file.path()))
                .forEach(file -> written.remove(file.rawPath()));
    }

    /** Deleted files go first, since a file or link may have taken the place of their folder. */
    private void removeDeleted(Map<String, TreeEntry> tracked) {
        Set<String> removed = new HashSet<>();
        for (Difference change : index.changes()) {
            if (change.after().exists() && !change.after().isGitlink()) {
                note(change.rawPath());
            } else if (!(change.before().isGitlink() && change.after().isGitlink()) && !spared.test(change.path())) {
                removed.add(change.rawPath());
            }
        }
        if (!removed.isEmpty()) {
            // Git would read the attributes of a path that stays, even through a link.
            Path root = worktree.folder();
            worktree.agentRepository().leftOutOfSparseCheckout().stream()
                    .filter(removed::contains)
                    .filter(rawPath -> Inside.isPlainly(root, Inside.resolve(root, GitResult.readable(rawPath))))
                    .forEach(removed::remove);
        }
        // What the agent stopped tracking comes back as a new file, unless it is ignored now.
        before.values().stream()
                .filter(entry ->
                        !entry.isGitlink() && !tracked.containsKey(entry.rawPath()) && !spared.test(entry.path()))
                .forEach(entry -> removed.add(entry.rawPath()));
        written.removeAll(removed);
        index.remove(removed);
    }

    /** Returns the raw paths that are submodules. Any other gitlink gives way to the files in its folder. */
    private Set<String> settleGitlinks(Map<String, TreeEntry> tracked) {
        Set<String> rawPaths = Stream.concat(before.values().stream(), tracked.values().stream())
                .filter(entry -> entry.isGitlink() && !spared.test(entry.path() + "/"))
                .filter(entry -> Inside.find(worktree.folder(), entry.path())
                        .filter(Disk::isFolder)
                        .isPresent())
                .map(TreeEntry::rawPath)
                .collect(Collectors.toSet());
        Set<String> pinned = new HashSet<>();
        for (String rawPath : rawPaths) {
            TreeEntry was = before.getOrDefault(rawPath, TreeEntry.absent(rawPath));
            TreeEntry entry = submodules.settle(was, tracked.getOrDefault(rawPath, was), unkept::add);
            index.set(was.isGitlink() || entry.isGitlink() ? List.of(entry) : List.of());
            if (submodules.isDeclared(was.path())) {
                pinned.add(rawPath);
            }
        }
        return pinned;
    }

    /** Git won't look into a repository that a scaffolding tool made, so that loses its {@code .git} and becomes a folder. */
    private void findUntracked(Set<String> pinned) {
        Set<String> met = new HashSet<>();
        pinned.forEach(rawPath -> met.add(rawPath + "/"));
        for (boolean uncovered = true; uncovered; ) {
            uncovered = false;
            GitResult listing = index.listUntracked();
            listing.error()
                    .lines()
                    .filter(line -> line.contains("could not open directory"))
                    .forEach(line -> unkept.add(line.replaceFirst("^.*?'(.*)'", "$1 can't be read")));
            for (String rawPath : listing.rawFields()) {
                String path = GitResult.readable(rawPath);
                if (!rawPath.endsWith("/")) {
                    if (pinned.stream().noneMatch(folder -> rawPath.startsWith(folder + "/"))) {
                        note(rawPath);
                    }
                } else if (met.add(rawPath) && !spared.test(path)) {
                    uncovered |= flatten(rawPath);
                }
            }
        }
    }

    /** A further worktree of the agent's own repository is no part of the change. */
    private boolean flatten(String rawFolder) {
        String folder = GitResult.readable(rawFolder);
        Optional<Path> git = Inside.find(worktree.folder(), folder + ".git");
        if (git.isEmpty()) {
            unkept.add(folder + " is a git repository of its own");
        } else if (!Disk.read(git.get()).orElse("").contains(".git/worktrees/")) {
            List<TreeEntry> tracked = new AgentRepository(store, Inside.resolve(worktree.folder(), folder))
                    .tracked()
                    .orElse(List.of());
            worktree.write(
                    Note.NESTED,
                    Stream.concat(
                                    worktree.read(Note.NESTED).stream(),
                                    filesAmong(tracked).map(rawFolder::concat))
                            .toList());
            Disk.delete(git.get());
            return true;
        }
        return false;
    }

    private void findConverted() {
        if (written.stream().anyMatch(Attributes::isFile)
                || before.keySet().stream().anyMatch(path -> Attributes.isFile(path) && !isOnDisk(path))) {
            List<TreeEntry> converted = conversions.changedBy(index.entries().stream()
                    .filter(file -> file.isFile() && !spared.test(file.path()))
                    .toList());
            // Setting an entry makes git forget its file's time, and so read the file again.
            index.set(converted);
            written.addAll(TreeEntry.rawPaths(converted));
        }
    }

    /** An agent that is told to ignore a file can't know that Sluice has committed it, so that ignoring isn't enough. */
    private void removeIgnored(List<String> paths) {
        List<String> ignored = index
                .git()
                .attempt("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
                .orRefuse()
                .rawFields()
                .stream()
                .filter(rawPath -> paths.contains(GitResult.readable(rawPath)))
                .toList();
        ignored.forEach(written::remove);
        index.remove(ignored);
    }

    /** One file that git refuses fails the whole call, so the list is halved until that file is found. */
    private void add(List<String> rawPaths) {
        if (rawPaths.isEmpty()) {
            return;
        }
        GitResult result = index.git().feedFields(rawPaths, "update-index", "--add", "--replace", "-z", "--stdin");
        if (result.succeeded() && !result.error().contains("Ignoring path")) {
            return;
        }
        if (result.mayPass()) {
            result.orThrow();
        }
        if (rawPaths.size() == 1 || unkept.size() > MOST_REFUSALS) {
            rawPaths.forEach(written::remove);
            unkept.add(GitResult.readable(rawPaths.get(0))
                    + (rawPaths.size() == 1 ? "" : " and " + (rawPaths.size() - 1) + " more files")
                    + " can't be stored by git: " + Filters.withoutWrapper(result.reason()));
        } else {
            add(rawPaths.subList(0, rawPaths.size() / 2));
            add(rawPaths.subList(rawPaths.size() / 2, rawPaths.size()));
        }
    }

    private void note(String rawPath) {
        String path = GitResult.readable(rawPath);
        if (spared.test(path)) {
            hooks.add(path);
        } else {
            written.add(rawPath);
        }
    }

    private boolean isOnDisk(String rawPath) {
        return Inside.find(worktree.folder(), GitResult.readable(rawPath))
                .filter(found -> !Disk.isFolder(found))
                .isPresent();
    }

    private static Stream<String> filesAmong(Collection<TreeEntry> entries) {
        return entries.stream().filter(entry -> !entry.isGitlink()).map(TreeEntry::rawPath);
    }

    private static Map<String, TreeEntry> byPath(List<TreeEntry> entries) {
        return entries.stream()
                .collect(Collectors.toMap(TreeEntry::rawPath, entry -> entry, (first, second) -> second));
    }
}
