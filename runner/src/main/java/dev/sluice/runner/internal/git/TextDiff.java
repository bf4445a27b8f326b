package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Git's patch for a change, with every file as text whatever attributes and settings say. Binary files and LFS pointers give
 * way to their {@link TextForm}, in a scratch folder of objects that nothing else reads.
 */
final class TextDiff {
    private final Store store;
    private final Patch patch;
    private final List<TreeEntry> before;
    private final List<TreeEntry> after;
    private final Path scratch;

    /** The blobs for which a scratch file of the same name stands. */
    private final Set<String> replaced = new TreeSet<>();

    private TextDiff(Store store, Patch patch, Path scratch) {
        this.store = store;
        this.patch = patch;
        this.scratch = scratch;
        List<Difference> differences = store.differences(patch.before(), patch.after());
        this.before = files(differences, Difference::before);
        this.after = files(differences, Difference::after);
    }

    /** Files under a filter stay as they are stored. */
    static void read(Store store, Patch patch, Git.Reader reader) {
        store.inScratch(scratch -> new TextDiff(store, patch, scratch).run(reader));
    }

    /** With the plain form of the files under the operator's filters, which mustn't be shown to anyone. */
    static void readUnfiltered(Store store, String base, Patch patch, Git.Reader reader) {
        store.inScratch(scratch -> {
            TextDiff diff = new TextDiff(store, patch, scratch);
            if (!store.filters().own().isEmpty()) {
                store.filters().prepareFor(base);
                diff.unfilter(patch.before(), diff.before);
                diff.unfilter(patch.after(), diff.after);
            }
            return diff.run(reader);
        });
    }

    private static List<TreeEntry> files(List<Difference> differences, Function<Difference, TreeEntry> side) {
        return differences.stream().map(side).filter(TreeEntry::isFile).toList();
    }

    private void unfilter(String tree, List<TreeEntry> files) {
        try {
            ScratchTree.with(store, tree, plain -> {
                List<TreeEntry> filtered = store.filters().underOwn(plain.index(), files);
                plain.checkOut(filtered);
                filtered.forEach(file ->
                        replace(file.id(), textOf(Inside.resolve(plain.folder(), file.path()), file.id())));
                return filtered;
            });
        } catch (ServiceException e) {
            // What a filter can't read counts as it is stored.
            if (!Filters.choked(e)) {
                throw e;
            }
        }
    }

    private GitResult run(Git.Reader reader) {
        Blobs.read(
                store,
                Stream.concat(before.stream(), after.stream())
                        .filter(file -> !replaced.contains(file.id()))
                        .toList(),
                this::replaceUnlessText);
        Git git = store.git();
        List<String> trees = List.of(patch.before(), patch.after());
        if (!replaced.isEmpty()) {
            Disk.makeFolder(scratch.resolve("objects"));
            git = git.borrowing(store.folder().resolve("objects"))
                    .variable("GIT_OBJECT_DIRECTORY", scratch.resolve("objects"));
            trees = treesWithReplacements(Index.of(git, scratch.resolve("index"), scratch));
        }
        List<String> command =
                Git.words("diff-tree", "-p", "-M", "--text", "--no-color", "--ignore-submodules=none", trees);
        return git.read(new byte[0], command, reader).orThrow();
    }

    private void replaceUnlessText(String id, long size, InputStream content) throws IOException {
        content.mark(TextForm.SNIFFED);
        byte[] start = content.readNBytes((int) Math.min(size, TextForm.SNIFFED));
        String text = new String(start, StandardCharsets.UTF_8);
        Optional<String> inLfs = size <= Lfs.LARGEST_POINTER ? Lfs.idIn(text) : Optional.empty();
        if (TextForm.isNeeded(start, size)) {
            // This line differs for any two blobs, even if what can be read of them doesn't.
            String heading = "[Not plain text: " + size + " bytes, blob " + id.substring(0, 12) + "]\n";
            content.reset();
            replace(id, heading + TextForm.of(content, size, id));
        } else if (inLfs.isPresent()) {
            replace(
                    id,
                    text.strip() + "\n"
                            + new Lfs(store)
                                    .content(inLfs.get())
                                    .map(file -> textOf(file, inLfs.get()))
                                    .orElseGet(() -> TextForm.note(Lfs.sizeIn(text), inLfs.get())));
        } else {
            content.skipNBytes(size - start.length);
        }
    }

    private static String textOf(Path file, String id) {
        try (InputStream content = Files.newInputStream(file)) {
            return TextForm.of(content, Files.size(file), id);
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    private void replace(String id, String text) {
        Disk.write(scratch.resolve(id), text);
        replaced.add(id);
    }

    private List<String> treesWithReplacements(Index index) {
        Iterator<String> ids =
                index.hash(List.copyOf(replaced), "-w", "--no-filters").iterator();
        Map<String, String> standIns = new HashMap<>();
        replaced.forEach(id -> standIns.put(id, ids.next()));
        return List.of(
                treeWith(index, patch.before(), before, standIns), treeWith(index, patch.after(), after, standIns));
    }

    private static String treeWith(Index index, String tree, List<TreeEntry> files, Map<String, String> standIns) {
        index.read(tree);
        index.set(files.stream()
                .map(file -> new TreeEntry(file.mode(), standIns.getOrDefault(file.id(), file.id()), file.rawPath()))
                .toList());
        return index.write();
    }
}
