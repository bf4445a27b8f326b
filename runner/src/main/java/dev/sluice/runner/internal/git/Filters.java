package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The clean and smudge filters that Sluice's git runs: LFS, and those that the operator has configured. None runs in a
 * worktree, where a command such as {@code ./clean.sh} would be the agent's.
 */
final class Filters {
    private static final String IN_STORE = "cd \"$GIT_DIR\" && unset GIT_WORK_TREE GIT_INDEX_FILE || exit; ";
    private static final String AS_OPERATOR = "cd \"$SLUICE_FILTER_FILES\" || exit;"
            + " export GIT_DIR=\"$SLUICE_FILTER_GIT\" GIT_WORK_TREE=\"$SLUICE_FILTER_FILES\";"
            + " unset GIT_INDEX_FILE GIT_LITERAL_PATHSPECS GIT_CONFIG_COUNT SLUICE_GIT_USER SLUICE_GIT_PASSWORD; ";

    /** A file that its filter stores in another form, as git-crypt does. */
    record Encrypted(TreeEntry stored, Plain plain) {}

    /** The id that a file's plain content would have, and the hash codes of its {@link PlainText#lines lines}. */
    record Plain(String id, Set<Integer> lines) {}

    private final Store store;
    private final OperatorConfig operator;
    private final boolean hasLfs;
    private final Set<String> configured;
    private final List<String> globalFilters;

    /** By blob, since running a filter costs a process for each file. */
    private final Map<String, Plain> plains = new ConcurrentHashMap<>();

    Filters(Store store) {
        this.store = store;
        this.operator = store.operator();
        this.hasLfs = store.git().attempt("lfs", "version").succeeded();
        this.configured = GitConfig.subsections(
                operator.matching("filter\\..*\\.(clean|smudge|process)").keySet());
        configured.remove(Lfs.FILTER);
        this.globalFilters = configured.isEmpty() && !hasLfs
                ? List.of()
                : Attributes.rules(globalAttributes(store)).stream()
                        .map(Attributes.Rule::filter)
                        .toList();
    }

    private static String globalAttributes(Store store) {
        String usual = System.getenv().getOrDefault("XDG_CONFIG_HOME", "~/.config") + "/git/attributes";
        String file = store.git()
                .attempt("config", "--path", "--default", usual, "core.attributesFile")
                .text();
        return Disk.read(store.folder().resolve(file)).orElse("");
    }

    /** The operator's filters, apart from LFS, that the base or the operator's own attributes ask for. No job can add one. */
    Set<String> own() {
        Set<String> own = new TreeSet<>();
        if (!configured.isEmpty()) {
            store.settings().trusted().ifPresent(base -> own.addAll(Attributes.filtersNamed(store, base)));
            own.addAll(globalFilters);
            own.retainAll(configured);
        }
        return own;
    }

    /** Whether the operator has this filter, but for other repositories. */
    boolean isWithheld(String filter) {
        return configured.contains(filter) && !own().contains(filter);
    }

    List<String> all() {
        return Stream.concat(own().stream(), Stream.of(Lfs.FILTER).filter(this::canRun))
                .toList();
    }

    boolean canRun(String filter) {
        return filter.equals(Lfs.FILTER) ? hasLfs : own().contains(filter);
    }

    /** Git that runs the filters. Each is required, since git would otherwise store the plain text when one fails. */
    Git git() {
        return git(store.connection().offline());
    }

    /** The same for a checkout from this tree, which has the login if LFS may have content to fetch. */
    Git gitToCheckOut(String tree) {
        boolean usesLfs = hasLfs
                && (Attributes.filtersNamed(store, tree).contains(Lfs.FILTER) || globalFilters.contains(Lfs.FILTER));
        return usesLfs ? gitToFetch() : git();
    }

    /** The same with the login, which may expire, so use it at once. */
    Git gitToFetch() {
        return git(store.connection().git());
    }

    private Git git(Git plain) {
        Git git = new Lfs(store)
                .setUp(plain)
                .setting("filter.lfs.process", hasLfs ? IN_STORE + "exec git lfs filter-process" : "")
                .setting("filter.lfs.required", Boolean.toString(hasLfs))
                .variable("SLUICE_FILTER_FILES", workingCopy().orElse(baseFiles()))
                .variable(
                        "SLUICE_FILTER_GIT",
                        operator.local().map(OperatorConfig.Local::gitFolder).orElse(store.folder()));
        Set<String> own = own();
        for (String name : configured) {
            if (!own.contains(name)) {
                git = without(git, name);
                continue;
            }
            String prefix = "filter." + name + ".";
            for (String step :
                    operator.get(prefix + "process").isPresent() ? List.of("process") : List.of("clean", "smudge")) {
                git = git.setting(
                        prefix + step, AS_OPERATOR + operator.get(prefix + step).orElse("cat"));
            }
            git = git.setting(prefix + "required", "true");
        }
        return git;
    }

    /** Refuses a base that can't be checked out here, and gives the filters the base's scripts if the operator has no copy. */
    void prepareFor(String base) {
        if (!hasLfs && Attributes.filtersNamed(store, base).contains(Lfs.FILTER)) {
            throw store.settings().needsMending("the repository uses Git LFS, but git-lfs isn't installed: install it");
        }
        if (!configured.isEmpty() && workingCopy().isEmpty()) {
            Disk.makeFolder(baseFiles());
            if (Attributes.filtersNamed(store, base).stream().anyMatch(configured::contains)) {
                store.locks().run(".filters", () -> checkOutUnfiltered(base));
            }
        }
    }

    private void checkOutUnfiltered(String base) {
        Git git = store.git();
        for (String name :
                Stream.concat(configured.stream(), Stream.of(Lfs.FILTER)).toList()) {
            git = without(git, name);
        }
        Index.of(git, store.folder().resolve("base-index"), baseFiles()).git().run("read-tree", "--reset", "-u", base);
    }

    private static Git without(Git git, String filter) {
        return git.setting("filter." + filter + ".process", "").setting("filter." + filter + ".required", "false");
    }

    /** Throws unless a checkout succeeded, saying what a person must mend. */
    void checked(GitResult checkout) {
        if (checkout.succeeded()) {
            return;
        }
        String said = withoutWrapper(store.connection().reason(checkout));
        if (Lfs.lacksContent(checkout)) {
            throw store.settings()
                    .needsMending("the repository lacks the content of an LFS file: upload it with"
                            + " git lfs push --all (git said: " + said + ")");
        }
        if (checkout.error().contains("filter lfs failed")) {
            store.connection().checked(checkout);
        }
        if (checkout.error().contains("smudge filter") && !checkout.mayPass()) {
            throw store.settings()
                    .needsMending("a git filter fails: see that it works in your own clone, and has its key"
                            + " (git said: " + said + ")");
        }
        checkout.orRefuse();
    }

    /** Git's complaint, with each filter's command as the operator wrote it. */
    static String withoutWrapper(String complaint) {
        return complaint.replace(AS_OPERATOR, "").replace(IN_STORE, "");
    }

    /** The files of a tree that the operator's filters keep from being read. */
    List<Encrypted> encrypted(String tree) {
        return own().isEmpty() ? List.of() : encrypted(tree, store.entries(tree));
    }

    /** The same among some entries, by the tree's attributes. */
    List<Encrypted> encrypted(String tree, List<TreeEntry> entries) {
        if (entries.isEmpty()) {
            return List.of();
        }
        return ScratchTree.with(store, tree, scratch -> {
            List<TreeEntry> filtered = underOwn(scratch.index(), entries);
            List<TreeEntry> unknown = filtered.stream()
                    .filter(entry -> !plains.containsKey(entry.id()))
                    .toList();
            for (List<TreeEntry> round : TreeEntry.apart(unknown)) {
                scratch.checkOut(round);
                Iterator<String> ids = scratch.index()
                        .hash(TreeEntry.rawPaths(round), "--no-filters")
                        .iterator();
                round.forEach(entry -> plains.put(
                        entry.id(), new Plain(ids.next(), lineCodes(Inside.resolve(scratch.folder(), entry.path())))));
            }
            return filtered.stream()
                    .map(entry -> new Encrypted(entry, Objects.requireNonNull(plains.get(entry.id()))))
                    .filter(file -> !file.plain().id().equals(file.stored().id()))
                    .toList();
        });
    }

    private static Set<Integer> lineCodes(Path file) {
        return file.toFile().length() > PlainText.LARGEST_COMPARED
                ? Set.of()
                : PlainText.lines(Disk.read(file).orElse("")).stream()
                        .map(String::hashCode)
                        .collect(Collectors.toSet());
    }

    /** Those that are stored as their filter wouldn't store them, as when they were committed before it was set up. */
    Set<TreeEntry> bypassed(String tree, List<TreeEntry> files) {
        try {
            List<TreeEntry> plain = new ArrayList<>(files);
            plain.removeAll(
                    encrypted(tree, files).stream().map(Encrypted::stored).collect(Collectors.toSet()));
            return TreeEntry.apart(plain).stream()
                    .flatMap(round -> changedByCleaning(tree, round).stream())
                    .collect(Collectors.toSet());
        } catch (ServiceException e) {
            if (!choked(e)) {
                throw e;
            }
            // The filter choked on one of them.
            return files.size() == 1
                    ? Set.copyOf(files)
                    : files.stream()
                            .flatMap(file -> bypassed(tree, List.of(file)).stream())
                            .collect(Collectors.toSet());
        }
    }

    /** Whether a checkout failed for what a file holds, and not for the machine or the login. */
    static boolean choked(ServiceException failure) {
        return (failure.kind() == ServiceException.Kind.UNAUTHORIZED
                        || failure.kind() == ServiceException.Kind.REJECTED)
                && !Login.isAtFault(failure);
    }

    private List<TreeEntry> changedByCleaning(String tree, List<TreeEntry> files) {
        return ScratchTree.with(store, tree, scratch -> {
            scratch.checkOut(files);
            Iterator<String> cleaned =
                    scratch.index().hash(TreeEntry.rawPaths(files)).iterator();
            return files.stream()
                    .filter(file -> !cleaned.next().equals(file.id()))
                    .toList();
        });
    }

    /** Those of the files to which one of the operator's filters applies. */
    List<TreeEntry> underOwn(Index index, List<TreeEntry> entries) {
        List<TreeEntry> files = entries.stream().filter(TreeEntry::isFile).toList();
        Map<String, String> filters = index.filters(TreeEntry.rawPaths(files));
        Set<String> own = own();
        return files.stream()
                .filter(file -> own.contains(filters.getOrDefault(file.rawPath(), "")))
                .toList();
    }

    private Optional<Path> workingCopy() {
        return operator.local().flatMap(OperatorConfig.Local::files);
    }

    private Path baseFiles() {
        return store.folder().resolve("base-files");
    }
}
