package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A real bare repository, changed with git's plumbing so that no working tree is needed. */
public final class BareRepository {
    private static final String HEADS = "refs/heads/";

    private final Path path;

    public BareRepository(Path path) {
        this.path = path.toAbsolutePath();
    }

    /** Makes a repository whose {@code main} holds a README. */
    public static BareRepository create(Path path) {
        BareRepository repository = new BareRepository(path);
        repository.run("init", "--quiet", "--bare", "--template=", "--initial-branch=main", repository.path.toString());
        repository.commit("main", "README.md", "# Shop\n");
        return repository;
    }

    public Path path() {
        return path;
    }

    public String defaultBranch() {
        return run("symbolic-ref", "--short", "HEAD");
    }

    /** Each branch's tip. */
    public Map<String, String> branches() {
        return run("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", HEADS)
                .lines()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    public Optional<String> tip(String branch) {
        return attempt("", "rev-parse", "--quiet", "--verify", HEADS + branch);
    }

    /** Commits one file to a branch and returns the commit. A new branch starts from the default one. */
    public String commit(String branch, String file, String content) {
        Optional<String> parent = tip(branch).or(() -> attempt("", "rev-parse", "--quiet", "--verify", "HEAD"));
        String message = "Write " + file;
        String script = """
                commit %s
                mark :1
                committer Tester <tester@example.com> now
                data %d
                %s
                %sM 644 inline %s
                data %d
                %s
                get-mark :1
                """.formatted(
                        HEADS + branch,
                        bytes(message),
                        message,
                        parent.map(commit -> "from " + commit + "\n").orElse(""),
                        file,
                        bytes(content),
                        content);
        return attempt(script, "fast-import", "--quiet", "--date-format=now").orElseThrow();
    }

    public String message(String revision) {
        return run("log", "-1", "--format=%B", revision);
    }

    public List<String> files(String revision) {
        return run("ls-tree", "-r", "--name-only", revision).lines().toList();
    }

    public boolean contains(String commit, String ancestor) {
        return attempt("", "merge-base", "--is-ancestor", ancestor, commit).isPresent();
    }

    /** The tree that merging two commits gives, or nothing if they conflict. */
    public Optional<String> mergedTree(String base, String head) {
        return attempt("", "merge-tree", "--write-tree", base, head);
    }

    /** Puts a commit of this tree on a branch, which must still be at {@code parent}, and returns it. */
    public String commitTree(String branch, String parent, String tree, String message) {
        String commit = looseCommit(parent, tree, message);
        run("update-ref", HEADS + branch, commit, parent);
        return commit;
    }

    /** Makes a commit of this tree that is on no branch. */
    public String looseCommit(String parent, String tree, String message) {
        return attempt(message + "\n", "commit-tree", "-p", parent, tree).orElseThrow();
    }

    public void deleteBranch(String branch) {
        run("update-ref", "-d", HEADS + branch);
    }

    /** Runs a git command that must succeed, and returns what it printed. */
    public String run(String... arguments) {
        return attempt("", arguments)
                .orElseThrow(() -> new IllegalStateException("git " + String.join(" ", arguments) + " failed"));
    }

    private Optional<String> attempt(String input, String... arguments) {
        List<String> command = new ArrayList<>(List.of("git", "--git-dir=" + path));
        command.addAll(List.of("-c", "user.name=Tester", "-c", "user.email=tester@example.com"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        try {
            Process git = builder.start();
            try (OutputStream in = git.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
            int status = git.onExit().join().exitValue();
            if (status > 1) {
                throw new IllegalStateException(String.join(" ", command) + ": " + output);
            }
            return status == 0 ? Optional.of(output) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
