package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diff;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.secret.RedactingStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A span's commits and files. They are listed at once, and a file's lines are read when they are asked for. */
final class TreeDiff implements Diff {
    private static final int LONGEST_MESSAGE = 20_000;

    private final Store store;
    private final Diffs.Span span;
    private final FilePatches patches;
    private final List<Commit> commits;
    private final List<Difference> differences = new ArrayList<>();
    private final List<File> files = new ArrayList<>();
    private final Memo<String, Set<String>> changedSince = new Memo<>(8, paths -> 0);

    TreeDiff(Store store, Diffs.Span span, FilePatches patches) {
        this.store = store;
        this.span = span;
        this.patches = patches;
        Git git = store.git().within(Diffs.DEADLINE);
        this.commits = commits(git);
        listFiles(git);
    }

    private List<Commit> commits(Git git) {
        List<String> options = List.of("-z", "--topo-order", "--max-count=" + MOST_COMMITS, "--format=%H %at %an%n%B");
        return git.attempt("log", options, span.head(), "--not", span.earlier(), "--").orThrow().fields().stream()
                .map(this::commit)
                .toList();
    }

    private Commit commit(String logged) {
        String[] parts = logged.split("\n", 2);
        String[] words = parts[0].split(" ", 3);
        String message = redact(parts[1]).strip();
        return new Commit(
                words[0],
                redact(words[2]),
                Instant.ofEpochSecond(words[1].matches("\\d{1,11}") ? Long.parseLong(words[1]) : 0),
                message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "…" : message);
    }

    /** Git gives every file's modes, ids and paths, and then every file's counts. A rename has a field for each path. */
    private void listFiles(Git git) {
        List<String> options = List.of("-r", "-z", "-M", "--raw", "--numstat", "--no-textconv", "--no-ext-diff");
        Deque<String> fields = new ArrayDeque<>(git.setting("core.bigFileThreshold", Integer.toString(4 * LARGEST_FILE))
                .attempt(
                        "diff-tree",
                        options,
                        "--ignore-submodules=none",
                        span.patch().before(),
                        span.patch().after())
                .orThrow()
                .rawFields());
        while (!fields.isEmpty() && fields.getFirst().startsWith(":")) {
            String modesAndIds = fields.pop();
            Difference first = Difference.parse(modesAndIds, fields.pop());
            differences.add(
                    modesAndIds.contains(" R")
                            ? new Difference(
                                    first.before(),
                                    Difference.parse(modesAndIds, fields.pop()).after())
                            : first);
        }
        for (Difference difference : differences) {
            String[] counts = fields.pop().split("\t", 3);
            Kind kind = kind(difference);
            Optional<String> formerPath = Optional.empty();
            if (kind == Kind.RENAMED) {
                formerPath = Optional.of(redact(GitResult.readable(fields.pop())));
                fields.pop();
            }
            files.add(new File(redact(difference.path()), formerPath, kind, count(counts[0]), count(counts[1])));
        }
    }

    private static Kind kind(Difference difference) {
        if (!difference.before().exists()) {
            return Kind.ADDED;
        } else if (!difference.after().exists()) {
            return Kind.DELETED;
        }
        return difference.before().rawPath().equals(difference.rawPath()) ? Kind.MODIFIED : Kind.RENAMED;
    }

    private static int count(String lines) {
        return lines.equals("-") ? 0 : Integer.parseInt(lines);
    }

    private String redact(String text) {
        return store.secrets().redact(text);
    }

    @Override
    public String id() {
        return GitNames.digest(span.toString());
    }

    @Override
    public List<Commit> commits() {
        return commits;
    }

    @Override
    public List<File> files() {
        return List.copyOf(files);
    }

    @Override
    public Patch patch(int file) {
        return patches.of(differences.get(file));
    }

    @Override
    public Set<String> pathsChangedSince(String commit) {
        if (commit.equals(span.head())) {
            return Set.of();
        }
        return changedSince.get(
                commit,
                () -> store.has(commit)
                        ? store.changedPaths(commit, span.head()).stream()
                                .map(this::redact)
                                .collect(Collectors.toUnmodifiableSet())
                        : files.stream().map(File::path).collect(Collectors.toUnmodifiableSet()));
    }

    @Override
    public void write(OutputStream patch) {
        try (OutputStream safe = new RedactingStream(patch, store.secrets())) {
            span.patch().write(store, safe);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ServiceException e) {
            throw new SluiceException(redact(String.valueOf(e.getMessage())), e);
        }
    }
}
