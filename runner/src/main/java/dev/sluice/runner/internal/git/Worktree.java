package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A commit's working files, for a ticket, a check or a submodule. Git runs on the store, with an index kept outside. */
final class Worktree {
    private static final Logger LOG = LoggerFactory.getLogger(Worktree.class);

    /**
     * How a commit is shown to the agent.
     *
     * @param trusted the commit from which submodules' addresses are taken
     * @param head the text of the agent's {@code HEAD}
     * @param sharedRefs the prefixes of the store's refs that the agent sees too
     */
    record RefView(
            String trusted,
            String head,
            Map<String, String> refs,
            List<String> sharedRefs,
            Map<String, String> settings) {}

    private final Store store;
    private final Function<String, RefView> views;
    private final Path folder;
    private final Path records;

    /** An instance serves one call, during which no job runs, so one sweep is enough. */
    private boolean swept;

    /** A submodule's, which is swept with the worktree that holds it. */
    static Worktree ofSubmodule(Store store, Function<String, RefView> views, Path folder, Path records) {
        Worktree worktree = new Worktree(store, views, folder, records);
        worktree.swept = true;
        return worktree;
    }

    private Worktree(Store store, Function<String, RefView> views, Path folder, Path records) {
        this.store = store;
        this.views = views;
        this.folder = folder;
        this.records = records;
    }

    /** With the branch checked out, and the base beside it. */
    static Worktree ofBranch(Store store, Remote remote, String branch, Path folder, Path records) {
        return new Worktree(
                store,
                commit -> {
                    String baseTip = remote.baseTip();
                    Map<String, String> refs = new HashMap<>();
                    refs.put(RefKind.FETCHED.of(remote.base()), baseTip);
                    refs.put(RefKind.TIP.of(remote.base()), baseTip);
                    refs.put(RefKind.TIP.of(branch), commit);
                    return new RefView(baseTip, "ref: " + RefKind.TIP.of(branch), refs, List.of("refs/tags"), Map.of());
                },
                folder,
                records);
    }

    Path folder() {
        return folder;
    }

    private Path sweptFolder() {
        if (!swept && Disk.isFolder(folder)) {
            new Sweep(folder).run();
            swept = true;
        }
        return folder;
    }

    Seal seal() {
        return new Seal(folder, spared(), records.resolve("seal"));
    }

    Spared spared() {
        return new Spared(folder, records);
    }

    HookEdits hookEdits() {
        return new HookEdits(store, records.resolve("hook-edits"));
    }

    AgentRepository agentRepository() {
        return new AgentRepository(store, sweptFolder());
    }

    /** The index is written last and removed first, so a half-made worktree doesn't count. */
    boolean exists() {
        return Files.exists(indexFile()) && Disk.isFolder(folder);
    }

    void remove() {
        Disk.delete(indexFile());
        Disk.delete(folder);
        hookEdits().forget();
        Disk.delete(records);
    }

    /**
     * Drops what earlier jobs left where a {@link #reset} doesn't look: ignored files, less the first hook's, and the agent's
     * repository. False if only a new worktree would be rid of it all.
     */
    boolean dropJobsFiles(String commit) {
        if (!exists()) {
            return false;
        }
        try {
            Index index = index();
            spared().shelteredFrom(() -> index.git().attempt("clean", "-ffdxq").orRefuse());
            Disk.delete(folder.resolve(".git"));
            Submodules submodules = submodules(views.apply(commit));
            return index.entries().stream().filter(TreeEntry::isGitlink).allMatch(submodules::dropJobsFiles);
        } catch (ServiceException e) {
            throwUnlessFilesAreAtFault(e);
            return false;
        }
    }

    /** Makes the files match a commit. What hooks did stays, and so do ignored files. */
    void reset(String commit) {
        if (!spared().trackedIn(() -> store.entries(commit)).isEmpty()) {
            // A hook's file has become the repository's. A new worktree has the hook run again, on what is there now.
            remove();
        }
        show(commit, commit);
    }

    /** The same with a tree's files, which are uncommitted changes where they differ from the commit's. */
    void show(String commit, String tree) {
        RefView view = views.apply(commit);
        store.filters().prepareFor(view.trusted());
        spared().remove(spared().trackedIn(() -> store.entries(tree)));
        if (!exists() || !mended(tree)) {
            remove();
            Disk.makeFolder(folder);
            Disk.write(note(Note.NEW), "");
            checkOut(tree);
        }
        Submodules submodules = submodules(view);
        submodules.checkOut(tree);
        spared().takePrints();
        agentRepository().renew(view, index(), submodules.settings());
        Stream.of(Note.MERGING, Note.FILTERED_CONFLICTS, Note.NESTED).forEach(this::clear);
    }

    private boolean mended(String tree) {
        try {
            checkOut(tree);
            return true;
        } catch (ServiceException e) {
            throwUnlessFilesAreAtFault(e);
            return false;
        }
    }

    private void throwUnlessFilesAreAtFault(ServiceException e) {
        if (e.kind() != ServiceException.Kind.REJECTED) {
            throw e;
        }
        LOG.warn("Rebuilding {}: {}", folder, e.getMessage());
    }

    private void checkOut(String tree) {
        Index index = index();
        String files = hookEdits().layOver(tree);
        List<String> filters = store.filters().all();
        if (exists() && !filters.equals(read(Note.FILTERS))) {
            // Git would take a file that it wrote without today's filters for up to date.
            index.git().attempt("read-tree", "--empty").orRefuse();
        }
        Git checkout = Index.of(store.filters().gitToCheckOut(files), indexFile(), folder)
                .git();
        spared().shelteredFrom(() -> {
            store.filters().checked(checkout.attempt("read-tree", "--reset", "-u", files));
            index.git().attempt("clean", "-ffdq").orRefuse();
        });
        if (!files.equals(tree)) {
            index.read(tree);
        }
        if (!filters.equals(read(Note.FILTERS))) {
            write(Note.FILTERS, filters);
        }
    }

    /** Takes all that differs from the checkout for a hook's doing. Only the first hook's ignored files surely are. */
    void noteHook(String commit, boolean first) {
        Index draft = draft();
        String plain = draft.write();
        Predicate<String> spared = spared().covering();
        List<String> edited = draft.changes().stream()
                .filter(change -> !change.before().isGitlink() && !spared.test(change.path()))
                .map(Difference::rawPath)
                .toList();
        draft.git()
                .feedFields(edited, "update-index", "--remove", "-z", "--stdin")
                .orRefuse();
        hookEdits().note(plain, draft.write());
        spared().add(draft.listUntracked().fields());
        if (first) {
            // The agent may stop ignoring them. Later on, ignored files may be the agent's own.
            spared().add(ignoredPaths());
        }
        spared().takePrints();
        submodules(views.apply(commit)).noteHook(plain, first);
    }

    /** A folder that is ignored as a whole is one path, which ends in a slash. */
    private List<String> ignoredPaths() {
        List<String> paths = index().git()
                .attempt("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
                .orThrow()
                .fields();
        // Git also lists a folder that merely has nothing else in it, just before its ignored files.
        return IntStream.range(0, paths.size())
                .filter(i -> !paths.get(i).endsWith("/")
                        || i + 1 == paths.size()
                        || !paths.get(i + 1).startsWith(paths.get(i)))
                .mapToObj(paths::get)
                .toList();
    }

    /** Stores the files as they are now. The agent was given this commit, and asked to deal with the barred files. */
    StoredFiles snapshot(String commit, Supplier<List<String>> barred) {
        RefView view = views.apply(commit);
        store.filters().prepareFor(view.trusted());
        return hookEdits().takeOutOf(new Staging(store, this, submodules(view)).run(commit, view.trusted(), barred));
    }

    /** The files that the agent made anew just as a hook had, as by running the same generator. */
    List<String> hookEditsRepeated(StoredFiles snapshot) {
        return agentRepository().mayHaveRestoredFiles()
                ? List.of()
                : hookEdits()
                        .rewrittenIn(
                                folder, snapshot.files(), indexFile().toFile().lastModified());
    }

    /** Takes the last snapshot for what is checked out. */
    void adopt(StoredFiles snapshot) {
        hookEdits().carryOver(snapshot);
        Disk.move(records.resolve("draft-index"), indexFile());
    }

    /** A copy of the index, to be changed freely. */
    Index draft() {
        Disk.copy(indexFile(), records.resolve("draft-index"));
        return Index.of(store.filters().git(), records.resolve("draft-index"), sweptFolder());
    }

    /** What is known of a worktree between calls. Each is a list in a file beside the index. */
    enum Note {
        /** No hook has set the worktree up yet. */
        NEW,
        /** The filters that there were when the files were checked out. */
        FILTERS,
        /** The commit of the base that the agent was given to merge. */
        MERGING,
        /** The files in that merge whose conflict markers no blob would show. */
        FILTERED_CONFLICTS,
        /** The raw paths that were tracked by repositories which the agent made, and which have become folders. */
        NESTED,
        /** The files for whose conflicts the last job's work was dropped. */
        UNRESOLVED,
        /** The last job's work is being committed, or that was given up. */
        COMMITTING,
        /** The last job's changes that exist only here. */
        UNKEPT
    }

    boolean has(Note note) {
        return Files.exists(note(note));
    }

    List<String> read(Note note) {
        return Disk.readList(note(note));
    }

    void write(Note note, List<String> items) {
        Disk.replaceList(note(note), items);
    }

    void clear(Note note) {
        Disk.delete(note(note));
    }

    private Path note(Note note) {
        return records.resolve(note.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    private Submodules submodules(RefView view) {
        return new Submodules(store, view.trusted(), sweptFolder(), records.resolve("modules"));
    }

    Index index() {
        return Index.of(store.filters().git(), indexFile(), sweptFolder());
    }

    private Path indexFile() {
        return records.resolve("index");
    }
}
