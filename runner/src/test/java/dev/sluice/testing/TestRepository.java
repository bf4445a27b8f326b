package dev.sluice.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real repository that stands for a project's, and a person who works on it. */
public final class TestRepository {
    private final Path folder;

    private TestRepository(Path folder) {
        this.folder = folder.toAbsolutePath();
    }

    /** A bare repository in {@code dir}, whose {@code main} has one commit with a {@code README.md}. */
    public static TestRepository bare(Path dir) {
        return create(dir, "--bare");
    }

    /** The same as a person's working copy, with {@code main} checked out. */
    public static TestRepository checkedOut(Path dir) {
        TestRepository repository = create(dir, "--no-bare");
        repository.git("reset", "--hard");
        return repository;
    }

    private static TestRepository create(Path dir, String kind) {
        try {
            Files.createDirectories(dir);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        TestRepository repository = new TestRepository(dir);
        repository.git("init", "--quiet", "--template=", "--initial-branch=main", kind);
        repository.commit("main", "README.md", "# Shop\n");
        return repository;
    }

    public String url() {
        return folder.toString();
    }

    public Path folder() {
        return folder;
    }

    /** Pushes a commit that writes one file, and returns its id. A new branch starts from {@code main}. */
    public synchronized String commit(String branch, String path, String content) {
        String parent = hasBranch(branch) ? head(branch) : hasBranch("main") ? head("main") : "";
        String script = "commit refs/heads/" + branch + "\nmark :1\ncommitter Person <person@example.com> now\n"
                + data("Write " + path + "\n")
                + (parent.isEmpty() ? "" : "from " + parent + "\n")
                + "M 100644 inline " + path + "\n" + data(content) + "get-mark :1\n";
        return run(folder, script, "fast-import", "--quiet", "--date-format=now")
                .strip();
    }

    private static String data(String text) {
        return "data " + text.getBytes(StandardCharsets.UTF_8).length + "\n" + text + "\n";
    }

    public boolean hasBranch(String branch) {
        return git("for-each-ref", "--format=%(refname)", "refs/heads/" + branch)
                .equals("refs/heads/" + branch);
    }

    public String head(String branch) {
        return git("rev-parse", "--verify", "refs/heads/" + branch);
    }

    /** A file's exact text on a branch or in a commit. */
    public String show(String branch, String path) {
        return run(folder, "", "show", branch + ":" + path);
    }

    public List<String> files(String branch) {
        return git("ls-tree", "-r", "--name-only", branch).lines().toList();
    }

    /** Runs git in the repository, and returns its output without surrounding space. A failure fails the test. */
    public String git(String... args) {
        return gitIn(folder, args);
    }

    /** The same in any folder, such as a worktree. */
    public static String gitIn(Path folder, String... args) {
        return run(folder, "", args).strip();
    }

    private static String run(Path folder, String input, String... args) {
        ProcessBuilder builder = new ProcessBuilder(
                        "git",
                        "-c",
                        "user.name=Person",
                        "-c",
                        "user.email=person@example.com",
                        "-c",
                        "core.quotePath=false")
                .directory(folder.toFile());
        builder.command().addAll(List.of(args));
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        try {
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(StandardCharsets.UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            String error = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.waitFor() != 0) {
                throw new AssertionError("git " + String.join(" ", args) + " failed: " + error + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
