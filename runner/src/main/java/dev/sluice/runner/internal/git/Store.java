package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bare repository that holds every branch. It has no working files, so nothing here reads what an agent left. */
final class Store {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)");

    private static final String UNBORN = "ref: refs/heads/unused\n";

    private final Path folder;
    private final Git plainGit;
    private final Git git;
    private final Recall recall;
    private final Refs refs;
    private final Address address;
    private volatile @Nullable Operator operator;

    Store(Path folder, Address address, Map<String, String> environment) {
        this.folder = folder;
        this.address = address;
        this.plainGit = Git.in(folder, environment);
        this.git = plainGit.variable("GIT_DIR", folder)
                .setting("core.fsync", "committed")
                .setting("i18n.commitEncoding", "UTF-8")
                .setting("i18n.logOutputEncoding", "UTF-8")
                .setting("log.showSignature", "false");
        this.recall = new Recall(git);
        this.refs = new Refs(folder);
    }

    Path folder() {
        return folder;
    }

    Git git() {
        return git;
    }

    /** Git for some other repository. */
    Git gitIn(Path repository) {
        return plainGit.at(repository);
    }

    /** Creates the repository, or finishes a half-made one, and undoes whatever was done to its configuration. */
    void mend() {
        Disk.makeFolder(folder.resolve("objects/pack"));
        Disk.makeFolder(folder.resolve("refs"));
        ensure("HEAD", UNBORN);
        for (String setting : List.of("commondir", "info/attributes", "info/exclude", "info/grafts")) {
            Disk.delete(folder.resolve(setting));
        }
        ensure("config", config(true));
    }

    private void ensure(String file, String text) {
        if (!Disk.read(folder.resolve(file)).equals(Optional.of(text))) {
            Disk.replace(folder.resolve(file), text);
        }
    }

    String config(boolean bare) {
        boolean ignoresCase = Files.exists(folder.resolve("head"));
        return "[core]\n\trepositoryformatversion = 0\n\tbare = %s\n\tignorecase = %s\n\tprecomposeunicode = true\n%s"
                .formatted(bare, ignoresCase, operator().asConfig());
    }

    Operator operator() {
        Operator known = operator;
        if (known == null) {
            Git unconfigured = address.reach(emptyRepository());
            requireRecentGit(unconfigured);
            known = Operator.read(unconfigured, address.folder().map(this::gitIn));
            operator = known;
        }
        return known;
    }

    /** In here git sees the operator's settings, those that depend on place or remote included, and none of the store's. */
    private Git emptyRepository() {
        Path empty = folder.resolve("empty");
        Disk.makeFolder(empty.resolve("objects"));
        Disk.makeFolder(empty.resolve("refs"));
        Disk.delete(empty.resolve("config"));
        ensure("empty/HEAD", UNBORN);
        return plainGit.variable("GIT_DIR", empty);
    }

    /** Merging without a working tree came with git 2.38. */
    private static void requireRecentGit(Git git) {
        Matcher version = VERSION.matcher(git.run("version"));
        if (version.find() && Integer.parseInt(version.group(1)) * 1000 + Integer.parseInt(version.group(2)) < 2038) {
            throw new ServiceException(
                    ServiceException.Kind.UNAUTHORIZED,
                    "git " + version.group() + " is too old: install 2.38 or later");
        }
    }

    Optional<String> get(Mark mark, String branch) {
        return refs.get(mark.of(branch));
    }

    void set(Mark mark, String branch, String commit) {
        refs.set(mark.of(branch), commit);
    }

    void clear(Mark mark, String branch) {
        refs.delete(mark.of(branch), git);
    }

    String tip(String branch) {
        return get(Mark.TIP, branch)
                .orElseThrow(
                        () -> new ServiceException(ServiceException.Kind.REJECTED, "there is no branch " + branch));
    }

    boolean has(String commit) {
        return Names.isCommit(commit)
                && git.attempt("cat-file", "-e", commit + "^{commit}").succeeded();
    }

    boolean isAncestor(String ancestor, String commit) {
        return ancestor.equals(commit)
                || recall.ask("merge-base", "--is-ancestor", ancestor, commit).answer();
    }

    /** The newest commit of {@code line} that any of the others holds. */
    Optional<String> forkPoint(String line, List<String> others) {
        List<String> command = new ArrayList<>(List.of("merge-base", line));
        command.addAll(others);
        GitResult result = recall.ask("", command);
        return result.answer() ? Optional.of(result.text()) : Optional.empty();
    }

    /** Whether two commits or trees hold different files. */
    boolean differ(String one, String other) {
        return !one.equals(other)
                && !recall.ask("diff-tree", "--quiet", "-r", "--ignore-submodules=none", one, other)
                        .answer();
    }

    /** A link within the repository is followed. */
    Optional<String> file(String commit, String path) {
        GitResult result = recall.ask(
                commit + ":" + path + "\0", List.of("cat-file", "-z", "--batch=%(objecttype)", "--follow-symlinks"));
        String reply = new String(result.orThrow().output(), StandardCharsets.UTF_8);
        return reply.startsWith("blob\n")
                ? Optional.of(reply.substring("blob\n".length(), reply.length() - 1))
                : Optional.empty();
    }

    List<String> parents(String commit) {
        return git.run("rev-parse", commit + "^@").lines().toList();
    }

    String message(String commit) {
        return git.run("log", "-1", "--format=%B", commit, "--");
    }

    String commit(String tree, List<String> parents, String message) {
        return commit(tree, parents, message, operator().signs());
    }

    /** A commit that only serves as one side of a merge, so nobody is asked to sign it. */
    String draft(String tree, String parent) {
        return commit(tree, List.of(parent), "Draft", false);
    }

    private String commit(String tree, List<String> parents, String message, boolean signed) {
        List<String> command = new ArrayList<>(List.of("commit-tree", signed ? "-S" : "--no-gpg-sign", tree));
        parents.forEach(parent -> command.addAll(List.of("-p", parent)));
        byte[] text = (message.replace("\0", "").strip() + "\n").getBytes(StandardCharsets.UTF_8);
        return git.within(Duration.ofMinutes(2))
                .attempt(text, command)
                .orThrow()
                .text();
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
        GitResult result = git.attempt("merge-tree", "--write-tree", "-z", "--no-messages", ours, theirs);
        List<String> fields = result.rawFields();
        if (fields.isEmpty()) {
            result.orThrow();
        }
        return new Merge(fields.get(0), result.answer(), fields.subList(1, fields.size()));
    }

    /** The paths that any commit of {@code tip} changes, unless one of the others holds it. A merge counts for what was done by hand. */
    List<String> touchedPaths(String tip, List<String> others) {
        List<String> command = new ArrayList<>(List.of(
                "log",
                "--format=",
                "-z",
                "--name-only",
                "--root",
                "--no-renames",
                "--ignore-submodules=none",
                "--remerge-diff",
                tip,
                "--not"));
        command.addAll(others);
        command.add("--");
        return recall.ask("", command).orThrow().fields();
    }

    /** A path whose content differs between two trees, with the raw index entry that gives it the first one's. */
    record Difference(String path, String undo) {}

    List<Difference> differences(String before, String after) {
        List<String> fields = git.attempt(
                        "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", before, after)
                .orThrow()
                .rawFields();
        List<Difference> differences = new ArrayList<>();
        for (int i = 0; i < fields.size(); i += 2) {
            String[] modesAndIds = fields.get(i).substring(1).split(" ", -1);
            String path = fields.get(i + 1);
            differences.add(
                    new Difference(GitResult.readable(path), modesAndIds[0] + " " + modesAndIds[2] + "\t" + path));
        }
        return differences;
    }

    /** Packs loose objects once there are many. Failing to costs only space. */
    void tidy() {
        git.setting("gc.autoDetach", "false")
                .setting("gc.packRefs", "false")
                .setting("gc.pruneExpire", "2.weeks.ago")
                .attempt("gc", "--auto", "--quiet");
    }
}
