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
final class BoxView {
    private enum Kind {
        READ,
        WRITE,
        /** Something of the job's own stands at the path, or nothing. */
        REPLACED,
        /** A folder that is shown entry by entry, so that one can be left out. */
        SIFTED,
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
            addEntry(follow(path));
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

    /** Takes away a file or folder that would be seen. A mount over a file ends when that is replaced, so its folder is sifted. */
    void hide(Path path) {
        Path real = real(path);
        Path folder = real.getParent();
        if (folder == null || !shows(real)) {
            return;
        }
        if (Files.isDirectory(real)) {
            replace(real, "--tmpfs");
        } else if (is(Kind.WRITE, folder)) {
            replace(real, "--ro-bind", "/dev/null");
        } else {
            if (is(Kind.READ, folder)) {
                mounts.put(folder, new Mount(Kind.SIFTED, List.of("--tmpfs")));
                Disk.children(folder).forEach(this::addEntry);
            }
            mounts.remove(real);
        }
    }

    private void addEntry(Path path) {
        mounts.putIfAbsent(
                path,
                Files.isSymbolicLink(path)
                        ? link(Objects.requireNonNull(Way.to(path).links().get(path)))
                        : new Mount(Kind.READ, List.of("--ro-bind-try", path.toString())));
    }

    /** Makes a real folder of a link, holding what the job sees of its target, so that more can be put in it. */
    void unlink(Path path) {
        Path target = real(path);
        if (mounts.containsKey(path) && is(Kind.LINK, path) && !shows(target)) {
            mounts.remove(path);
            Map.copyOf(mounts).forEach((place, mount) -> {
                if (place.startsWith(target)) {
                    mounts.put(path.resolve(target.relativize(place)), mount);
                }
            });
        }
    }

    /** Whether the job sees this machine's file or folder. */
    boolean shows(Path path) {
        Path real = real(path);
        return Files.exists(path)
                && nearest(real)
                        .filter(mount -> mount.showsHost() || (mount.kind() == Kind.SIFTED && mounts.containsKey(real)))
                        .isPresent();
    }

    /** Whether the path lies in something of the job's own, with no link on the way. */
    boolean isOwn(Path path) {
        return is(Kind.REPLACED, path);
    }

    /** Whether something of this machine's is shown at or below the path. */
    boolean leadsToHost(Path path) {
        return mounts.entrySet().stream()
                .anyMatch(mount ->
                        mount.getKey().startsWith(path) && mount.getValue().showsHost());
    }

    /** Whether the path is a folder inside a read-only one, so that another can be mounted over it. */
    boolean canCover(Path path) {
        return !mounts.containsKey(path) && real(path).equals(path) && Files.isDirectory(path) && is(Kind.READ, path);
    }

    /** Resolves a path, and gives the job each link on the way, so that the path leads there for it too. */
    Path follow(Path path) {
        Way way = Way.to(path);
        way.links().forEach((link, target) -> mounts.putIfAbsent(link, link(target)));
        return way.end();
    }

    private static Mount link(Path target) {
        return new Mount(Kind.LINK, List.of("--symlink", target.toString()));
    }

    List<String> arguments() {
        Stream<String> made = mounts.entrySet().stream()
                .filter(mount -> !isImplied(mount.getKey(), mount.getValue()))
                .flatMap(mount -> Stream.concat(
                        mount.getValue().arguments().stream(),
                        Stream.of(mount.getKey().toString())));
        Stream<Path> sifted = mounts.keySet().stream().filter(path -> is(Kind.SIFTED, path));
        return Stream.concat(
                        made,
                        Stream.concat(sifted, Stream.of(Path.of("/")))
                                .flatMap(folder -> Stream.of("--remount-ro", folder.toString())))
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

    private boolean is(Kind kind, Path path) {
        return nearest(path).filter(mount -> mount.kind() == kind).isPresent();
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
}
