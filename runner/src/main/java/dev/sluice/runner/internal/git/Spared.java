package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The untracked files that a workspace hook made in a worktree, which outlast every clean-up and are never committed. */
final class Spared {
    private final Path worktree;
    private final Path list;
    private final Path shelter;
    private final Path prints;

    Spared(Path worktree, Path records) {
        this.worktree = worktree;
        this.list = records.resolve("spared");
        this.shelter = records.resolve("shelter");
        this.prints = records.resolve("prints");
    }

    Set<String> paths() {
        return new TreeSet<>(Disk.readList(list));
    }

    void add(Collection<String> more) {
        Set<String> paths = paths();
        if (paths.addAll(more)) {
            Disk.replaceList(list, paths);
        }
    }

    void remove(Collection<String> fewer) {
        Set<String> paths = paths();
        if (paths.removeAll(fewer)) {
            Disk.replaceList(list, paths);
        }
    }

    /** Tests whether a path is spared, or is in a folder that is. */
    Predicate<String> covering() {
        Set<String> paths = paths();
        return path -> withFolders(path).anyMatch(paths::contains);
    }

    /** The spared files that a tree has, and the spared folders in which it has any. */
    Set<String> trackedIn(Supplier<List<TreeEntry>> tree) {
        Set<String> paths = paths();
        return paths.isEmpty()
                ? paths
                : tree.get().stream()
                        .flatMap(entry -> withFolders(entry.path()))
                        .filter(paths::contains)
                        .collect(Collectors.toSet());
    }

    private static Stream<String> withFolders(String path) {
        return IntStream.rangeClosed(1, path.length())
                .filter(end -> end == path.length() || path.charAt(end - 1) == '/')
                .mapToObj(end -> path.substring(0, end));
    }

    /** Notes the files' content as an agent will find it. */
    void takePrints() {
        if (!paths().isEmpty()) {
            Disk.replaceList(prints, prints());
        }
    }

    /** The digest and path of each file. Folders have none. */
    List<String> prints() {
        return paths().stream()
                .filter(path -> !path.endsWith("/"))
                .map(path -> print(path) + " " + path)
                .toList();
    }

    /** Those of these files that were changed since the prints were taken. In a spared folder, a file's time has to tell. */
    List<String> changedAmong(Set<String> paths) {
        Map<String, String> known = new HashMap<>();
        Disk.readList(prints).forEach(entry -> known.put(entry.split(" ", 2)[1], entry.split(" ", 2)[0]));
        return paths.stream()
                .filter(path -> known.containsKey(path) ? !known.get(path).equals(print(path)) : isNewer(path))
                .toList();
    }

    /** A file that is moved in keeps its modification time. That is all there is where an earlier release ran the hooks. */
    private boolean isNewer(String path) {
        boolean printed = Files.exists(prints);
        String time = printed ? "unix:ctime" : "lastModifiedTime";
        FileTime changed = (FileTime)
                Disk.io(() -> Files.getAttribute(Inside.resolve(worktree, path), time, LinkOption.NOFOLLOW_LINKS));
        int order = changed.compareTo(Disk.io(() -> Files.getLastModifiedTime(printed ? prints : list)));
        // File times are coarse. Git has run between the hooks and the prints, so a tie is the agent's.
        return printed ? order >= 0 : order > 0;
    }

    private String print(String path) {
        Optional<Path> file = Inside.find(worktree, path);
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            if (file.filter(Files::isSymbolicLink).isPresent()) {
                digest.update(("link " + Files.readSymbolicLink(file.get())).getBytes(StandardCharsets.UTF_8));
            } else if (file.filter(Files::isRegularFile)
                    .filter(Files::isReadable)
                    .isPresent()) {
                Files.copy(file.get(), new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            throw Disk.failure(e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Moves the files out of git's way during the work. After a crash, the next call brings them back. */
    void shelteredFrom(Runnable work) {
        Set<String> paths = paths();
        paths.forEach(path -> move(worktree, shelter, path));
        try {
            work.run();
        } finally {
            paths.forEach(path -> move(shelter, worktree, path));
        }
    }

    private static void move(Path fromRoot, Path toRoot, String path) {
        Path to = Inside.resolve(toRoot, path);
        Inside.find(fromRoot, path).filter(from -> Inside.isPlainly(toRoot, to)).ifPresent(from -> {
            Disk.makeFolder(Objects.requireNonNull(to.getParent()));
            Disk.delete(to);
            Disk.move(from, to);
        });
    }
}
