package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;

/** Tells whether what the hooks made in a worktree has been touched since a moment at which it could be trusted. */
record Seal(Path worktree, Spared spared, Path file) {
    void set() {
        Disk.replaceList(file, spared.prints());
    }

    /** Sluice itself moves the files and folders at the top. Below them, a file's change time tells, and no job can set that. */
    boolean isWhole() {
        List<String> prints = spared.prints();
        return prints.equals(Disk.readList(file))
                && spared.paths().stream()
                        .filter(path -> path.endsWith("/"))
                        .allMatch(path -> Inside.find(worktree, path)
                                .filter(folder -> Disk.isFolder(folder) && !hasNewer(folder))
                                .isPresent());
    }

    private boolean hasNewer(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            FileTime sealed = Files.getLastModifiedTime(file);
            return files.skip(1).anyMatch(each -> changeTime(each).compareTo(sealed) >= 0);
        } catch (IOException | UncheckedIOException cannotTell) {
            return true;
        }
    }

    private static FileTime changeTime(Path path) {
        try {
            return (FileTime) Files.getAttribute(path, "unix:ctime", LinkOption.NOFOLLOW_LINKS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
