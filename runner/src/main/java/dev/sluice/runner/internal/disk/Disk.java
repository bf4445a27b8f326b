package dev.sluice.runner.internal.disk;

import dev.sluice.port.ServiceException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations that fail as a service does, so that a full disk is retried and reported like any outage. */
public final class Disk {
    /** A job can make a file of any size at no cost, and reading it would use up the memory. */
    private static final long LARGEST_TEXT = 64L << 20;

    /** Well below the length at which the system refuses a path. */
    private static final int LONG_PATH = 512;

    private Disk() {}

    public static ServiceException failure(IOException cause) {
        return new ServiceException(ServiceException.Kind.UNAVAILABLE, "can't use the disk: " + cause, cause);
    }

    /** Work with files. */
    public interface Operation<T> {
        T run() throws IOException;
    }

    public static <T> T io(Operation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static Optional<String> read(Path file) {
        if (file.toFile().length() > LARGEST_TEXT) {
            throw ServiceException.rejected(file + " is too large to read");
        }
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
        makeParent(file);
        io(() -> Files.write(file, text.getBytes(StandardCharsets.UTF_8)));
    }

    /** Writes all or nothing, even across a power cut. Git overlooks the draft because of its name. */
    public static void replace(Path file, String text) {
        // Unlike writeString, this takes half a surrogate pair, which JSON from a board or an agent may hold.
        replace(file, text.getBytes(StandardCharsets.UTF_8));
    }

    public static void replace(Path file, byte[] content) {
        replace(file, out -> out.write(content));
    }

    /** What writes a file's content. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    public static void replace(Path file, Content content) {
        Path draft = io(() -> Files.createTempFile(makeParent(file), ".draft", ".lock"));
        try {
            io(() -> {
                try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                    content.writeTo(out);
                    out.getFD().sync();
                    return draft;
                }
            });
            move(draft, file);
        } finally {
            io(() -> Files.deleteIfExists(draft));
        }
    }

    /** Makes the file end with these bytes at this offset, in place of all that it had from there on. */
    public static void writeAt(Path file, long offset, byte[] bytes) {
        makeParent(file);
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.setLength(offset);
            out.seek(offset);
            out.write(bytes);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Up to so many bytes, from this offset on. */
    public static byte[] readAt(Path file, long offset, int most) {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(offset);
            return in.readNBytes(most);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Path makeParent(Path file) {
        return io(() -> Files.createDirectories(Objects.requireNonNull(file.getParent())));
    }

    /** Keeps the file's time, by which git knows which entries of an index it can trust. */
    public static void copy(Path from, Path to) {
        io(() -> Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES));
    }

    /** Makes a link, in place of any that is there. */
    public static void link(Path link, Path target) {
        makeParent(link);
        io(() -> Files.deleteIfExists(link));
        io(() -> Files.createSymbolicLink(link, target));
    }

    public static void move(Path from, Path to) {
        io(() -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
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

    /** Lets a folder's owner list, enter and change it again. False if it is someone else's, and can't be listed. */
    public static boolean open(Path folder) {
        if (Files.isReadable(folder) && Files.isWritable(folder) && Files.isExecutable(folder)) {
            return true;
        }
        try {
            Set<PosixFilePermission> rights = new HashSet<>(Files.getPosixFilePermissions(folder));
            rights.addAll(PosixFilePermissions.fromString("rwx------"));
            Files.setPosixFilePermissions(folder, rights);
            return true;
        } catch (IOException notTheOwner) {
            return Files.isReadable(folder) && Files.isExecutable(folder);
        }
    }

    /** Deletes a file or a whole tree, however deep, read-only folders included, without following links. */
    public static void delete(Path path) {
        try {
            while (isFolder(path) && open(path) && !children(path).isEmpty()) {
                for (Path child : children(path)) {
                    deleteOrRaise(child, path);
                }
            }
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** A folder that lies deep is moved to the top for a later round, since what is in it may have too long a path. */
    private static void deleteOrRaise(Path path, Path top) throws IOException {
        if (isFolder(path) && open(path)) {
            if (path.toString().length() - top.toString().length() > LONG_PATH) {
                Files.move(path, top.resolve(UUID.randomUUID().toString()));
                return;
            }
            for (Path child : children(path)) {
                deleteOrRaise(child, top);
            }
        }
        Files.deleteIfExists(path);
    }
}
