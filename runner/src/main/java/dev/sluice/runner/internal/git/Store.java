package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The bare repository that holds every branch. It has no working files, so nothing here reads what an agent left. */
final class Store {
    private static final int MOST_ANSWERS = 256;

    private final Path folder;
    private final Map<String, String> environment;
    private final KnownSecrets secrets;
    private final Locks locks;
    private final Git plainGit;
    private final Git git;
    private final Recall recall;
    private final Refs refs;
    private final RemoteUrl address;
    private final StoreSettings settings;
    private final Map<String, Store> submodules = new ConcurrentHashMap<>();

    Store(Path folder, RemoteUrl address, Locks locks, KnownSecrets secrets, Map<String, String> environment) {
        this.folder = folder;
        this.address = address;
        this.locks = locks;
        this.secrets = secrets;
        this.environment = environment;
        this.plainGit = Git.in(folder, environment);
        this.git = plainGit.variable("GIT_DIR", folder)
                .setting("core.fsync", "committed")
                .setting("i18n.commitEncoding", "UTF-8")
                .setting("i18n.logOutputEncoding", "UTF-8")
                .setting("log.showSignature", "false")
                .setting("merge.directoryRenames", "conflict")
                .setting("merge.renormalize", "false");
        this.recall = new Recall(git, MOST_ANSWERS);
        this.refs = new Refs(folder);
        this.settings = new StoreSettings(this, refs);
    }

    /** The store of a submodule's repository, which all worktrees share. */
    Store ofSubmodule(RemoteUrl other) {
        return submodules.computeIfAbsent(other.toString(), url -> {
            Path own = folder.resolve("modules").resolve(GitNames.digest(url));
            return new Store(own, other, new Locks(own.resolve("locks")), secrets, environment);
        });
    }

    Connection connection() {
        return new Connection(this, address);
    }

    StoreSettings settings() {
        return settings;
    }

    Filters filters() {
        return settings.filters();
    }

    OperatorConfig operator() {
        return settings.operator();
    }

    Locks locks() {
        return locks;
    }

    KnownSecrets secrets() {
        return secrets;
    }

    Recall recall() {
        return recall;
    }

    /** Lends the work an empty folder, and deletes it afterwards. */
    <T> T inScratch(Function<Path, T> work) {
        Path scratch = folder.resolve("scratch").resolve(UUID.randomUUID().toString());
        try {
            Disk.makeFolder(scratch);
            return work.apply(scratch);
        } finally {
            Disk.delete(scratch);
        }
    }

    Path folder() {
        return folder;
    }

    /** The folders that an agent's git borrows from. They hold content alone, and no setting, key or address. */
    List<Path> lent() {
        return lentIn(folder).toList();
    }

    private static Stream<Path> lentIn(Path store) {
        return Stream.concat(
                Stream.of("objects", "lfs/objects").map(store::resolve).filter(Files::isDirectory),
                Disk.children(store.resolve("modules")).stream().sorted().flatMap(Store::lentIn));
    }

    Git git() {
        return git;
    }

    /** Git for some other repository. */
    Git gitIn(Path repository) {
        return plainGit.at(repository);
    }

    Optional<String> get(RefKind kind, String branch) {
        return refs.get(kind.of(branch));
    }

    List<String> all(RefKind kind) {
        return List.copyOf(refs.under(kind.prefix()).values());
    }

    boolean hasUnder(RefKind kind, String branch) {
        return !refs.under(kind.of(branch) + "/").isEmpty();
    }

    void set(RefKind kind, String branch, String commit) {
        refs.set(kind.of(branch), commit);
    }

    void clear(RefKind kind, String branch) {
        refs.delete(kind.of(branch), git);
    }

    String tip(String branch) {
        return get(RefKind.TIP, branch).orElseThrow(() -> ServiceException.rejected("there is no branch " + branch));
    }

    boolean has(String commit) {
        return GitNames.isCommit(commit)
                && git.attempt("cat-file", "-e", commit + "^{commit}").succeeded();
    }

    /** The commit, which is rejected unless it is here. */
    String known(String commit) {
        if (!has(GitNames.commit(commit))) {
            throw ServiceException.rejected("there is no commit " + commit);
        }
        return commit;
    }

    boolean isAncestor(String ancestor, String commit) {
        return recall.isAncestor(ancestor, commit);
    }

    /** The newest commit of {@code line} that any of the others holds. */
    Optional<String> forkPoint(String line, List<String> others) {
        return recall.mergeBases(line, others).stream().findFirst();
    }

    /** The commits less those that another of them holds. */
    List<String> independent(List<String> commits) {
        return commits.size() < 2
                ? commits
                : recall.ask("merge-base", "--independent", commits).orThrow().lines();
    }

    /** Whether two commits or trees hold different files. */
    boolean differ(String one, String other) {
        return !one.equals(other)
                && !recall.ask("diff-tree", "--quiet", "-r", "--ignore-submodules=none", one, other)
                        .answer();
    }

    /** A link within the repository is followed. */
    Optional<String> file(String commit, String path) {
        GitResult result =
                recall.feed(commit + ":" + path + "\0", "cat-file", "-z", "--batch=%(objecttype)", "--follow-symlinks");
        String reply = new String(result.orThrow().output(), StandardCharsets.UTF_8);
        return reply.startsWith("blob\n")
                ? Optional.of(reply.substring("blob\n".length(), reply.length() - 1))
                : Optional.empty();
    }

    /** A blob with one character for each byte. */
    String bytes(String blob) {
        return recall.ask("cat-file", "blob", blob).orThrow().raw();
    }

    List<TreeEntry> entries(String tree) {
        return recall.ask("ls-tree", "-r", "-z", tree).orThrow().rawFields().stream()
                .map(TreeEntry::parse)
                .toList();
    }

    List<String> parents(String commit) {
        return git.lines("rev-parse", commit + "^@");
    }

    String message(String commit) {
        return git.run("log", "-1", "--format=%B", commit, "--");
    }

    /** A commit that may be published, signed and signed off as the operator has set git up. */
    String commit(String tree, List<String> parents, String message) {
        String safe = secrets.redact(message).strip();
        String text = operator().isOn("format.signoff") ? signedOff(safe) : safe;
        return commit(tree, parents, text, operator().isOn("commit.gpgsign"));
    }

    private String signedOff(String message) {
        String author = git.run("var", "GIT_AUTHOR_IDENT").replaceFirst("> [^>]*$", ">");
        return withTrailer(message, "Signed-off-by: " + author);
    }

    String withTrailer(String message, String trailer) {
        String option = "--trailer=" + trailer;
        return git.feed(message + "\n", "interpret-trailers", "--no-divider", "--if-exists=addIfDifferent", option)
                .orThrow()
                .text();
    }

    /** A commit that only serves as one side of a merge, so nobody is asked to sign it. */
    String draft(String tree, String... parents) {
        return commit(tree + "^{tree}", List.of(parents), "Draft", false);
    }

    private String commit(String tree, List<String> parents, String message, boolean signed) {
        List<String> command = new ArrayList<>(List.of("commit-tree", signed ? "-S" : "--no-gpg-sign", tree));
        parents.forEach(parent -> command.addAll(List.of("-p", parent)));
        String text = message.replace("\0", "").strip() + "\n";
        return git.within(Duration.ofMinutes(2)).feed(text, command).orThrow().text();
    }

    /**
     * The files that merging two commits gives, conflict markers included.
     *
     * @param stages the conflicted files' sides, as raw entries for an index
     */
    record Merge(String tree, boolean clean, List<String> stages) {
        List<String> conflicts() {
            List<String> files = stages.stream()
                    .map(stage -> GitResult.readable(stage.substring(stage.indexOf('\t') + 1)))
                    .distinct()
                    .toList();
            // A folder that one side split in two is a conflict that belongs to no file.
            return files.isEmpty() && !clean ? List.of(".") : files;
        }
    }

    Merge merge(String ours, String theirs) {
        return merge(List.of(ours, theirs));
    }

    /** Merges two trees as if both came from a third. */
    Merge merge(String origin, String ours, String theirs) {
        String root = draft(origin);
        return merge(draft(ours, root), draft(theirs, root));
    }

    Merge mergeEvenIfUnrelated(String ours, String theirs) {
        return merge(List.of("--allow-unrelated-histories", ours, theirs));
    }

    private Merge merge(List<String> arguments) {
        GitResult result = git.attempt("merge-tree", "--write-tree", "-z", "--no-messages", arguments);
        List<String> fields = result.rawFields();
        if (fields.isEmpty()) {
            result.orThrow();
        }
        return new Merge(fields.get(0), result.answer(), fields.subList(1, fields.size()));
    }

    List<Difference> differences(String before, String after) {
        return before.equals(after)
                ? List.of()
                : Difference.parse(
                        recall.ask("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", before, after)
                                .orThrow()
                                .rawFields());
    }

    /** The paths at which two trees differ. */
    Set<String> changedPaths(String before, String after) {
        return differences(before, after).stream().map(Difference::path).collect(Collectors.toCollection(HashSet::new));
    }

    /** The second tree, with these paths as the first has them. */
    String undo(String before, String after, Predicate<String> paths) {
        return ScratchTree.edit(
                this,
                after,
                differences(before, after).stream()
                        .filter(difference -> paths.test(difference.path()))
                        .map(Difference::before)
                        .toList());
    }

    /** Packs loose objects once there are many. Failing to costs only space. */
    void tidy() {
        git.setting("gc.autoDetach", "false")
                .setting("gc.packRefs", "false")
                .setting("gc.pruneExpire", "2.weeks.ago")
                .attempt("gc", "--auto", "--quiet");
    }
}
