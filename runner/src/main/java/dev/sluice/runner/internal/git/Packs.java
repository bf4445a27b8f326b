package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Commits as files, with their LFS content, for another clone to take in. Nothing here touches the repository. */
public final class Packs {
    private static final String PACK = "code.pack";
    private static final String LFS = "lfs";
    /** A pack with no object has only its header and checksum. */
    private static final int EMPTY_PACK = 32;

    private final Store store;

    Packs(Store store) {
        this.store = store;
    }

    /** Those of the commits that this clone has. */
    public List<String> present(List<String> commits) {
        String ids = commits.stream()
                .filter(GitNames::isCommit)
                .distinct()
                .map(id -> id + "\n")
                .collect(Collectors.joining());
        return store.git().feed(ids, "cat-file", "--batch-check=%(objectname) %(objecttype)").orThrow().lines().stream()
                .filter(line -> line.endsWith(" commit"))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();
    }

    /**
     * Packs what the commits have and the other clone lacks.
     *
     * @param theirs commits that the other clone has
     * @return the files to send, by the paths at which {@link #unpack} looks for them
     */
    public Map<String, Path> pack(List<String> commits, List<String> theirs, Path scratch) {
        if (theirs.containsAll(commits)) {
            return Map.of();
        }
        // The files are left out too, since the engine has made commits of its own from a worker's.
        String range = Stream.concat(
                        commits.stream().map(GitNames::commit),
                        present(theirs).stream().flatMap(id -> Stream.of("^" + id, "^" + id + "^{tree}")))
                .collect(Collectors.joining("\n", "", "\n"));
        Path pack = scratch.resolve(PACK);
        Disk.makeFolder(scratch);
        store.git()
                .read(
                        range.getBytes(StandardCharsets.UTF_8),
                        List.of("pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset"),
                        output -> Files.copy(output, pack, StandardCopyOption.REPLACE_EXISTING))
                .orThrow();

        Map<String, Path> files = new HashMap<>(Map.of(PACK, pack));
        lfsIds(range)
                .forEach(id -> new Lfs(store).content(id).ifPresent(content -> files.put(LFS + "/" + id, content)));
        return files;
    }

    private Stream<String> lfsIds(String range) {
        if (!Disk.isFolder(new Lfs(store).objects())) {
            return Stream.empty();
        }
        List<String> smallBlobs = store.git()
                .feed(
                        range,
                        "rev-list",
                        "--objects",
                        "--no-object-names",
                        "--filter-provided-objects",
                        "--filter=object:type=blob",
                        "--filter=blob:limit=" + (Lfs.LARGEST_POINTER + 1),
                        "--stdin")
                .orThrow()
                .lines();
        return Blobs.pointers(store, smallBlobs.stream()).values().stream()
                .flatMap(pointer -> Lfs.idIn(pointer).stream());
    }

    /** Takes in what the engine packed. Old history may be malformed in ways that git still reads. */
    public void unpack(Path folder) {
        unpack(folder, List.of());
    }

    /** Takes in what a worker packed, unless an object is malformed or refers to one that is missing. */
    public void unpackStrictly(Path folder) {
        unpack(folder, List.of("--strict"));
    }

    /** The content comes first, so that a clone which has a commit has that too. */
    private void unpack(Path folder, List<String> options) {
        store.settings().mend();
        Disk.children(folder.resolve(LFS)).forEach(this::keepContent);
        Path pack = folder.resolve(PACK);
        if (pack.toFile().length() > EMPTY_PACK) {
            store.git().feed(pack, "index-pack", "--stdin", options).orRefuse();
        }
    }

    private void keepContent(Path file) {
        String id = Disk.io(() -> sha256(file));
        if (!file.endsWith(id)) {
            throw ServiceException.rejected("the LFS content " + file.getFileName() + " is damaged");
        }
        Path place = new Lfs(store).place(id);
        Disk.makeFolder(Objects.requireNonNull(place.getParent()));
        Disk.replace(place, out -> Files.copy(file, out));
    }

    private static String sha256(Path file) throws IOException {
        try (DigestOutputStream digest =
                new DigestOutputStream(OutputStream.nullOutputStream(), MessageDigest.getInstance("SHA-256"))) {
            Files.copy(file, digest);
            return HexFormat.of().formatHex(digest.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
