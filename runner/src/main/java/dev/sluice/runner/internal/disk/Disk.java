package dev.sluice.runner.internal.disk;

import dev.sluice.port.ServiceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** File operations that fail as a service does, so that a full disk is retried and reported like any outage. */
public final class Disk {
    private Disk() {}

    public static ServiceException failure(IOException cause) {
        return new ServiceException(ServiceException.Kind.UNAVAILABLE, "can't use the disk: " + cause, cause);
    }

    public static Optional<String> read(Path file) {
        try {
            return Files.isRegularFile(file)
                    ? Optional.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static List<String> readList(Path file) {
        return read(file)
                .filter(text -> !text.isEmpty())
                .map(text -> List.of(text.split("\0")))
                .orElse(List.of());
    }

    public static void replaceList(Path file, Collection<String> items) {
        replace(file, String.join("\0", items));
    }

    public static void write(Path file, String text) {
        try {
            Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Files.write(file, text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Writes all or nothing, even across a power cut. Git overlooks the draft because of its name. */
    public static void replace(Path file, String text) {
        // Unlike writeString, this takes half a surrogate pair, which JSON from a board or an agent may hold.
        replace(file, text.getBytes(StandardCharsets.UTF_8));
    }

    public static void replace(Path file, byte[] content) {
        try {
            Path folder = Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Path draft = Files.createTempFile(folder, ".draft", ".lock");
            try {
                Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Keeps the file's time, by which git knows which entries of an index it can trust. */
    public static void copy(Path from, Path to) {
        try {
            Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static void move(Path from, Path to) {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static boolean isFolder(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
    }

    /** Makes a real folder, in place of any file or link. */
    public static void makeFolder(Path folder) {
        try {
            if (!isFolder(folder)) {
                if (Files.isSymbolicLink(folder) || Files.isRegularFile(folder)) {
                    Files.delete(folder);
                }
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static List<Path> children(Path folder) {
        if (!isFolder(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        } catch (NoSuchFileException deletedMeanwhile) {
            return List.of();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Deletes a file or a whole tree, read-only folders included, without following links. */
    public static void delete(Path path) {
        try {
            if (isFolder(path)) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
                children(path).forEach(Disk::delete);
            }
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
