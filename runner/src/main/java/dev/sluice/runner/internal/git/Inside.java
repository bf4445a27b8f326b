package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds a repository's paths on the disk. */
final class Inside {
    /** An agent's index can hold any path, and git would follow one of these to another file than the one that was found. */
    private static final Pattern DETOUR = Pattern.compile("^/|(^|/)\\.\\.(/|$)");

    private Inside() {}

    /** By way of a URI, since in the POSIX locale that cron gives it, Java refuses a name that isn't ASCII. */
    static Path resolve(Path root, String path) {
        String encoded = URLEncoder.encode(path, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
        return Path.of(URI.create(root.toUri().toString().replaceFirst("/?$", "/") + encoded))
                .normalize();
    }

    /** Whether the way from the root to the path leads through no link, and through no file that took a folder's place. */
    static boolean isPlainly(Path root, Path path) {
        Path folder = path.getParent();
        while (folder != null && !folder.equals(root)) {
            if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !Disk.isFolder(folder)) {
                return false;
            }
            folder = folder.getParent();
        }
        return folder != null;
    }

    /** What is at the path, unless a link leads there. */
    static Optional<Path> find(Path root, String path) {
        return Optional.of(path)
                .filter(DETOUR.asPredicate().negate())
                .map(straight -> resolve(root, straight))
                .filter(found -> isPlainly(root, found) && Files.exists(found, LinkOption.NOFOLLOW_LINKS));
    }

    /** The same for a file that is no link itself. */
    static Optional<Path> file(Path root, String path) {
        return find(root, path).filter(found -> Files.isRegularFile(found, LinkOption.NOFOLLOW_LINKS));
    }

    /** The place that one of git's files names, seen from a folder, if that is plainly below the root. It need not exist. */
    static Optional<Path> named(Path root, Path from, String text) {
        try {
            Path named = from.resolve(text.strip()).normalize();
            // Git writes real paths, and a link may lead to the state folder.
            Path real = root.toRealPath();
            return Optional.of(named.startsWith(real) ? root.resolve(real.relativize(named)) : named)
                    .filter(found -> isPlainly(root, found) && !Files.isSymbolicLink(found));
        } catch (InvalidPathException | IOException noPlace) {
            return Optional.empty();
        }
    }
}
