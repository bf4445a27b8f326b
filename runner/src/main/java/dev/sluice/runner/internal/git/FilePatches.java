package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diff;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the two versions of a file. Secrets are taken out first, since a diff's marks would split one of several lines. */
final class FilePatches {
    private static final int MOST_LINES = 100_000;

    /** In thousands of characters. */
    private static final int KEPT = 8_000;

    private final Store store;
    private final Memo<List<Object>, Diff.Patch> patches =
            new Memo<>(KEPT, patch -> patch.text().length() / 1000);

    FilePatches(Store store) {
        this.store = store;
    }

    Diff.Patch of(Difference difference) {
        return patches.get(List.of(difference, store.secrets().all()), () -> read(difference));
    }

    private Diff.Patch read(Difference difference) {
        List<String> notes = new ArrayList<>(FileNotes.onMode(difference));
        if (difference.before().id().equals(difference.after().id())) {
            notes.add("Its content is unchanged.");
            return new Diff.Patch("", List.copyOf(notes));
        }
        List<TreeEntry> blobs = Stream.of(difference.before(), difference.after())
                .filter(entry -> entry.exists() && !entry.isGitlink())
                .toList();
        long largest = largest(blobs);
        if (largest > Diff.LARGEST_FILE) {
            notes.add(FileNotes.tooLarge(largest));
            return new Diff.Patch("", List.copyOf(notes));
        }
        Map<String, FileVersion> versions = new HashMap<>();
        Blobs.read(
                store,
                blobs,
                (id, size, content) ->
                        versions.put(id, FileVersion.of(id, content.readNBytes((int) size), store.secrets())));
        FileVersion before = version(difference.before(), versions);
        FileVersion after = version(difference.after(), versions);
        if (Math.max(before.lines(), after.lines()) > MOST_LINES) {
            notes.add(FileNotes.tooLong(MOST_LINES));
            return new Diff.Patch("", List.copyOf(notes));
        }
        notes.addAll(FileNotes.onContent(before, after));
        return new Diff.Patch(before.text().equals(after.text()) ? "" : compare(before, after), List.copyOf(notes));
    }

    private long largest(List<TreeEntry> blobs) {
        String ids = blobs.stream().map(blob -> blob.id() + "\n").collect(Collectors.joining());
        return store
                .git()
                .within(Diffs.DEADLINE)
                .feed(ids, "cat-file", "--batch-check=%(objectsize)")
                .orThrow()
                .lines()
                .stream()
                .filter(size -> !size.endsWith("missing"))
                .mapToLong(Long::parseLong)
                .max()
                .orElse(0);
    }

    private static FileVersion version(TreeEntry entry, Map<String, FileVersion> blobs) {
        return entry.isGitlink()
                ? FileVersion.ofSubmodule(entry.id())
                : blobs.getOrDefault(entry.id(), FileVersion.ABSENT);
    }

    /** Outside any repository and without the operator's settings, so that no filter or conversion applies. */
    private String compare(FileVersion before, FileVersion after) {
        return store.inScratch(scratch -> {
            Disk.write(scratch.resolve("before"), before.text());
            Disk.write(scratch.resolve("after"), after.text());
            List<String> options = List.of("--no-index", "--text", "--no-color", "--no-textconv", "--no-ext-diff");
            GitResult result = store.gitIn(scratch)
                    .within(Diffs.DEADLINE)
                    .variable("GIT_DIR", scratch.resolve("none"))
                    .variable("GIT_CONFIG_GLOBAL", "/dev/null")
                    .variable("GIT_CONFIG_NOSYSTEM", "1")
                    .variable("GIT_ATTR_NOSYSTEM", "1")
                    .setting("core.attributesFile", "/dev/null")
                    .setting("core.autocrlf", "false")
                    .attempt("diff", options, "--unified=" + (MOST_LINES + 1), "before", "after");
            String printed = new String(result.output(), StandardCharsets.UTF_8);
            int start = printed.indexOf("--- a/before");
            if (start < 0) {
                throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "git diff failed: " + result.reason());
            }
            return printed.substring(start);
        });
    }
}
