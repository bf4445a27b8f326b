package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Where a path leads.
 *
 * @param links each link that is passed, with what it holds
 */
record Way(Path end, Map<Path, Path> links) {
    private static final int MOST_LINKS = 40;

    static Way to(Path path) {
        Map<Path, Path> links = new HashMap<>();
        return new Way(walk(path.toAbsolutePath(), links, 0), links);
    }

    private static Path walk(Path path, Map<Path, Path> links, int depth) {
        Path reached = Objects.requireNonNull(path.getRoot());
        for (Path name : path) {
            Path next = reached.resolve(name).normalize();
            if (Files.isSymbolicLink(next) && depth < MOST_LINKS) {
                Path target = target(next);
                links.put(next, target);
                next = walk(reached.resolve(target), links, depth + 1);
            }
            reached = next;
        }
        return reached;
    }

    private static Path target(Path link) {
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
