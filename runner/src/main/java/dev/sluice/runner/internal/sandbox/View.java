package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The file system that a job sees. It starts empty, and for any path the deepest mount decides. */
final class View {
    private static final int MOST_LINKS = 40;

    private enum Kind {
        READ,
        WRITE,
        /** Something of the job's own stands at the path, or nothing. */
        REPLACED,
        LINK
    }

    private record Mount(Kind kind, List<String> arguments) {
        boolean showsHost() {
            return kind == Kind.READ || kind == Kind.WRITE;
        }
    }

    /** In this order a folder precedes what is in it. */
    private final Map<Path, Mount> mounts = new TreeMap<>();

    /** Shows a file or folder at its own path, if it exists. */
    void read(Path path) {
        if (Files.exists(path)) {
            Path real = follow(path);
            mounts.putIfAbsent(real, new Mount(Kind.READ, List.of("--ro-bind-try", real.toString())));
        }
    }

    void write(Path path) {
        if (Files.exists(path)) {
            Path real = follow(path);
            mounts.put(real, new Mount(Kind.WRITE, List.of("--bind", real.toString())));
        }
    }

    /** Puts what these arguments of bubblewrap make at a path that has no link in it. */
    void replace(Path path, String... arguments) {
        mounts.put(path, new Mount(Kind.REPLACED, List.of(arguments)));
    }

    /** Gives the job an empty folder, unless it has something there. */
    void makeFolder(Path path) {
        mounts.putIfAbsent(path, new Mount(Kind.REPLACED, List.of("--dir")));
    }

    /** Covers a file or folder that would be seen as a part of another. */
    void hide(Path path) {
        Path real = real(path);
        if (shows(real) && !mounts.containsKey(real)) {
            if (Files.isDirectory(real)) {
                replace(real, "--tmpfs");
            } else {
                replace(real, "--ro-bind", "/dev/null");
            }
        }
    }

    /** Whether the job sees this machine's file or folder. */
    boolean shows(Path path) {
        return Files.exists(path)
                && nearest(real(path)).filter(Mount::showsHost).isPresent();
    }

    /** Whether the path lies in something of the job's own, with no link on the way. */
    boolean isOwn(Path path) {
        return nearest(path).filter(mount -> mount.kind() == Kind.REPLACED).isPresent();
    }

    /** Whether the path is a folder inside a read-only one, so that another can be mounted over it. */
    boolean canCover(Path path) {
        return !mounts.containsKey(path)
                && real(path).equals(path)
                && Files.isDirectory(path)
                && nearest(path).filter(mount -> mount.kind() == Kind.READ).isPresent();
    }

    /** Resolves a path, and gives the job each link on the way, so that the path leads there for it too. */
    Path follow(Path path) {
        return follow(path.toAbsolutePath(), 0);
    }

    private Path follow(Path path, int depth) {
        Path reached = Objects.requireNonNull(path.getRoot());
        for (Path name : path) {
            Path next = reached.resolve(name).normalize();
            if (Files.isSymbolicLink(next) && depth < MOST_LINKS) {
                Path target = target(next);
                mounts.putIfAbsent(next, new Mount(Kind.LINK, List.of("--symlink", target.toString())));
                next = follow(reached.resolve(target), depth + 1);
            }
            reached = next;
        }
        return reached;
    }

    List<String> arguments() {
        return mounts.entrySet().stream()
                .filter(mount -> !isImplied(mount.getKey(), mount.getValue()))
                .flatMap(mount -> Stream.concat(
                        mount.getValue().arguments().stream(),
                        Stream.of(mount.getKey().toString())))
                .toList();
    }

    /** What is to be read, and a link, need no mount in a folder that is shown. */
    private boolean isImplied(Path path, Mount mount) {
        return (mount.kind() == Kind.READ || mount.kind() == Kind.LINK)
                && Optional.ofNullable(path.getParent())
                        .flatMap(this::nearest)
                        .filter(Mount::showsHost)
                        .isPresent();
    }

    private Optional<Mount> nearest(Path path) {
        return Stream.iterate(path, Objects::nonNull, Path::getParent)
                .flatMap(folder -> Stream.ofNullable(mounts.get(folder)))
                .findFirst();
    }

    /** The path without links. One that leads nowhere stays as it is. */
    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            return path.toAbsolutePath().normalize();
        }
    }

    private static Path target(Path link) {
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
