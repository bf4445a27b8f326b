package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The files that a workspace hook made in a worktree, which outlast every clean-up and are never committed. */
final class Spared {
    private final Path worktree;
    private final Path list;
    private final Path shelter;

    Spared(Path worktree, Path records) {
        this.worktree = worktree;
        this.list = records.resolve("spared");
        this.shelter = records.resolve("shelter");
    }

    Set<String> paths() {
        return new TreeSet<>(Disk.readList(list));
    }

    void add(Set<String> more) {
        Set<String> paths = paths();
        if (paths.addAll(more)) {
            Disk.replaceList(list, paths);
        }
    }

    /** Moves the files out of git's way during the work. After a crash, the next call brings them back. */
    void shelteredFrom(Runnable work, Collection<String> except) {
        Set<String> paths = paths();
        except.forEach(paths::remove);
        paths.forEach(path -> move(worktree, shelter, path));
        try {
            work.run();
        } finally {
            paths.forEach(path -> move(shelter, worktree, path));
        }
    }

    /** Nothing is moved through a link, nor to where a file has taken the place of its folder. */
    private static void move(Path fromRoot, Path toRoot, String path) {
        Path from = resolve(fromRoot, path);
        Path to = resolve(toRoot, path);
        if (Files.exists(from, LinkOption.NOFOLLOW_LINKS) && isPlainlyIn(fromRoot, from) && isPlainlyIn(toRoot, to)) {
            Disk.makeFolder(Objects.requireNonNull(to.getParent()));
            Disk.delete(to);
            Disk.move(from, to);
        }
    }

    /** By way of a URI, since in the POSIX locale that cron gives it, Java refuses a name that isn't ASCII. */
    private static Path resolve(Path root, String path) {
        String encoded = URLEncoder.encode(path, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
        return Path.of(URI.create(root.toUri().toString().replaceFirst("/?$", "/") + encoded))
                .normalize();
    }

    private static boolean isPlainlyIn(Path root, Path path) {
        Path folder = path.getParent();
        while (folder != null && !folder.equals(root)) {
            if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !Disk.isFolder(folder)) {
                return false;
            }
            folder = folder.getParent();
        }
        return folder != null;
    }
}
