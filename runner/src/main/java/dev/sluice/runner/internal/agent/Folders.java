package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Looks at folders as the agent programs do. */
final class Folders {
    private Folders() {}

    /** The path of an existing folder without links, which is how the programs match it against their rules. */
    static Path real(Path folder) {
        try {
            return folder.toRealPath();
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    /** The wanted files, through links. A missing or unreadable folder, or a circle of links, has none. */
    static List<Path> find(Path folder, int depth, BiPredicate<String, BasicFileAttributes> wanted) {
        return find(folder, depth, wanted, Set.of(FileVisitOption.FOLLOW_LINKS));
    }

    static List<Path> findWithoutLinks(Path folder, int depth, BiPredicate<String, BasicFileAttributes> wanted) {
        return find(folder, depth, wanted, Set.of());
    }

    private static List<Path> find(
            Path folder, int depth, BiPredicate<String, BasicFileAttributes> wanted, Set<FileVisitOption> options) {
        List<Path> found = new ArrayList<>();
        try {
            Files.walkFileTree(folder, options, depth, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (attributes.isRegularFile() && wanted.test(String.valueOf(file.getFileName()), attributes)) {
                        found.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException cause) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            throw Disk.failure(e);
        }
        return found;
    }
}
