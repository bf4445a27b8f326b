package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code .git} folder of a worktree. It is the agent's own: it borrows the store's objects, can push nowhere, and is made
 * anew for each job. Sluice reads its refs, index and objects as data, after a {@link Sweep}, and never runs git on it.
 */
record AgentRepository(Store store, Path worktree) {
    /** The submodules that a hook has checked out have their history here. */
    private static final String MODULES = "modules";

    /**
     * Stands in for an operator's filter, whose key the agent doesn't get. It swaps content that the checkout had for its
     * other form, so that status, stash and checkout work, and lets anything else through.
     */
    private static final String LOOK_UP = "id=$(git hash-object -w --no-filters --stdin) &&"
            + " other=$(sed -n \"s/^$id //p\" \"$(git rev-parse --git-common-dir)/%s\" | head -n 1) &&"
            + " git cat-file blob \"${other:-$id}\"";

    /** The commit before, the commit after, and what happened. */
    private static final Pattern LOG_ENTRY = Pattern.compile("(?m)^([0-9a-f]{40}) ([0-9a-f]{40}) [^\\t\\n]*\\t?(.*)$");

    private static final Pattern DETAILS = Pattern.compile("\\A  ctime: (\\d+):(\\d+)\\n(?:  .*\\n?){4}");

    private static final Pattern OBJECTS = Pattern.compile("[0-9a-f]{2}/[0-9a-f]{38}|pack/[\\w-]+\\.(pack|idx)");

    private static final String STORED = "sluice-stored";
    private static final String PLAIN = "sluice-plain";

    /** The plain forms lie apart, since no ref leads to them and {@code git gc} would prune them. */
    private static final String PLAIN_OBJECTS = "sluice-objects";

    /** Git may have moved a submodule's folder, and left a file that says where. */
    Path folder() {
        Path git = worktree.resolve(".git");
        return Disk.read(git)
                .filter(link -> link.startsWith("gitdir:"))
                .map(link -> worktree.resolve(link.substring("gitdir:".length()).strip())
                        .normalize())
                .orElse(git);
    }

    /**
     * Lends the work a git that reads this repository's objects too. It is shown the objects alone, since other files beside
     * them, such as {@code info/alternates}, can name another repository's.
     */
    <T> T withObjects(Git git, Function<Git, T> work) {
        return store.inScratch(objects -> {
            Disk.makeFolder(objects.resolve("pack"));
            for (Path own : List.of(folder().resolve("objects"), folder().resolve(PLAIN_OBJECTS))) {
                Disk.children(own).stream()
                        .flatMap(part -> Disk.children(part).stream())
                        .filter(file ->
                                OBJECTS.matcher(own.relativize(file).toString()).matches())
                        .forEach(file -> Disk.link(objects.resolve(own.relativize(file)), file));
            }
            return work.apply(git.borrowing(objects));
        });
    }

    Refs refs() {
        return new Refs(folder());
    }

    void renew(Worktree.RefView view, Index checkedOut, Map<String, String> submodules) {
        Path git = worktree.resolve(".git");
        Disk.makeFolder(git);
        Disk.delete(git.resolve("MERGE_HEAD"));
        Disk.children(git).stream().filter(child -> !child.endsWith(MODULES)).forEach(Disk::delete);
        Disk.write(
                git.resolve("config"),
                Stream.of(view.settings(), submodules, filterSettings())
                        .map(GitConfig::format)
                        .collect(Collectors.joining("", store.settings().config(false), "")));
        Disk.makeFolder(git.resolve(PLAIN_OBJECTS));
        Disk.write(
                git.resolve("objects/info/alternates"),
                store.folder().resolve("objects") + "\n../" + PLAIN_OBJECTS + "\n");
        Disk.write(git.resolve("info/attributes"), store.settings().localAttributes());
        Disk.makeFolder(git.resolve("hooks"));
        Disk.makeFolder(git.resolve("refs"));
        Disk.read(store.folder().resolve("shallow")).ifPresent(cut -> Disk.write(git.resolve("shallow"), cut));
        writeRefs(view);
        writeLookUps(checkedOut);
        Disk.copy(checkedOut.file(), git.resolve("index"));
        Disk.write(git.resolve("HEAD"), view.head() + "\n");
    }

    private void writeRefs(Worktree.RefView view) {
        String shared = store.git().run("for-each-ref", "--format=%(objectname) %(refname)", view.sharedRefs());
        Disk.write(folder().resolve("packed-refs"), shared.isEmpty() ? "" : shared + "\n");
        view.refs().forEach((name, commit) -> Disk.write(folder().resolve(name), commit + "\n"));
    }

    private Map<String, String> filterSettings() {
        Map<String, String> settings = new HashMap<>();
        if (store.filters().canRun(Lfs.FILTER)) {
            settings.put("filter.lfs.process", "git-lfs filter-process");
            settings.put("filter.lfs.required", "true");
            // Git LFS finds what was checked out through the borrowed objects. Other content stays a pointer.
            settings.put("lfs.skipdownloaderrors", "true");
        }
        for (String name : store.filters().own()) {
            settings.put("filter." + name + ".clean", LOOK_UP.formatted(STORED));
            settings.put("filter." + name + ".smudge", LOOK_UP.formatted(PLAIN));
        }
        return settings;
    }

    private void writeLookUps(Index checkedOut) {
        if (store.filters().own().isEmpty()) {
            return;
        }
        List<TreeEntry> files = store.filters().underOwn(checkedOut, checkedOut.entries()).stream()
                .filter(file -> Inside.file(worktree, file.path()).isPresent())
                .toList();
        Index inAgentsObjects = new Index(
                checkedOut.git().variable("GIT_OBJECT_DIRECTORY", folder().resolve(PLAIN_OBJECTS)), checkedOut.file());
        Iterator<String> plainIds = inAgentsObjects
                .hash(TreeEntry.rawPaths(files), "-w", "--no-filters")
                .iterator();
        StringBuilder stored = new StringBuilder();
        StringBuilder plain = new StringBuilder();
        for (TreeEntry file : files) {
            String plainId = plainIds.next();
            stored.append(plainId).append(' ').append(file.id()).append('\n');
            plain.append(file.id()).append(' ').append(plainId).append('\n');
        }
        Disk.write(folder().resolve(STORED), stored.toString());
        Disk.write(folder().resolve(PLAIN), plain.toString());
    }

    /** What the agent's index tracks, unless the agent broke it. */
    Optional<List<TreeEntry>> tracked() {
        return list("--stage")
                .map(fields -> fields.stream().map(TreeEntry::parse).toList());
    }

    /** The raw paths that are missing from the disk without having been deleted. */
    Set<String> leftOutOfSparseCheckout() {
        return list("-t").orElse(List.of()).stream()
                .filter(field -> field.startsWith("S "))
                .map(field -> field.substring("S ".length()))
                .collect(Collectors.toSet());
    }

    /** By raw path, the status-change time that each file had when it was staged. */
    Map<String, Instant> stagedChangeTimes() {
        // With -z, each path is followed by its details, which then run into the next path.
        List<String> fields = list("--debug").orElse(List.of());
        Map<String, Instant> times = new HashMap<>();
        String rawPath = "";
        for (String field : fields) {
            Matcher details = DETAILS.matcher(field);
            if (details.lookingAt()) {
                times.put(
                        rawPath,
                        Instant.ofEpochSecond(Long.parseLong(details.group(1)), Long.parseLong(details.group(2))));
            }
            rawPath = details.replaceFirst("");
        }
        return times;
    }

    private Optional<List<String>> list(String option) {
        return Optional.of(folder().resolve("index"))
                .filter(Files::isRegularFile)
                .map(index -> store.git().variable("GIT_INDEX_FILE", index).attempt("ls-files", "-z", option))
                .filter(GitResult::succeeded)
                .map(GitResult::rawFields);
    }

    /** The commits that it keeps beside HEAD or has walked away from, by what to call them. */
    Map<String, String> tips() {
        Map<String, String> tips = new TreeMap<>();
        refs().under("refs/heads/").forEach((name, commit) -> tips.put("the branch " + name, commit));
        List<String> stashes = log("refs/stash").map(entry -> entry.group(2)).toList();
        for (int i = 0; i < stashes.size(); i++) {
            tips.put("stash@{" + (stashes.size() - 1 - i) + "}", stashes.get(i));
        }
        Stream.concat(
                        otherWorktrees().stream().flatMap(other -> other.head().stream()),
                        log("HEAD")
                                .filter(entry -> entry.group(3).startsWith("checkout: moving from " + entry.group(1)))
                                .map(entry -> entry.group(1)))
                .filter(commit -> !tips.containsValue(commit))
                .toList()
                .forEach(commit -> tips.put("the detached commit " + commit, commit));
        return tips;
    }

    /** Whether the agent reset its files, as a stash does, so that their times say nothing of who wrote them. */
    boolean mayHaveRestoredFiles() {
        return log("HEAD").anyMatch(entry -> entry.group(3).startsWith("reset:"));
    }

    /**
     * What {@code git worktree add} made.
     *
     * @param place where the agent put it
     * @param folder the same, if it is inside this worktree. It may have been deleted
     */
    record OtherWorktree(String place, Optional<Path> folder, Optional<String> head) {}

    List<OtherWorktree> otherWorktrees() {
        return Disk.children(folder().resolve("worktrees")).stream()
                .sorted()
                .flatMap(record -> Disk.read(record.resolve("gitdir")).stream().map(text -> {
                    String place = text.strip().replaceFirst("/\\.git$", "");
                    return new OtherWorktree(place, Inside.named(worktree, record, place), refs().headIn(record));
                }))
                .toList();
    }

    /** Says of each further worktree that lay outside this one that its files are out of reach. */
    List<String> worktreesOutside() {
        return otherWorktrees().stream()
                .filter(other -> other.folder().isEmpty())
                .map(other -> "the agent left the git worktree " + Prose.line(other.place(), 300)
                        + " outside its own, so whatever it didn't commit there is missing")
                .toList();
    }

    private Stream<MatchResult> log(String ref) {
        return Disk.read(folder().resolve("logs").resolve(ref)).stream()
                .flatMap(text -> LOG_ENTRY.matcher(text).results());
    }
}
