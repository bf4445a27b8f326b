package dev.sluice.runner.internal.process;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations for folders that a crash may leave at any point, and for output of any size. */
public final class Disk {
    private Disk() {}

    /** Readers see the old content or the new, never a part. */
    public static void replace(Path file, byte[] content) throws IOException {
        Path part = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".part");
        try {
            Files.write(part, content);
            Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    /** At most the last so many bytes of a file, stripped, with an ellipsis if there was more. A missing file is empty. */
    public static String tail(Path file, int bytes) throws IOException {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "r")) {
            long length = content.length();
            byte[] end = new byte[(int) Math.min(bytes, length)];
            content.seek(length - end.length);
            content.readFully(end);
            return (length > bytes ? "…" : "") + new String(end, StandardCharsets.UTF_8).strip();
        }
    }

    /** Deletes a folder, if it exists, without following links. */
    public static void deleteTree(Path folder) throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }
}
