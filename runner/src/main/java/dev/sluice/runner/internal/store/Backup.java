package dev.sluice.runner.internal.store;

import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;

/** Copies the database while it is in use. It only reads, so it takes no lock and upgrades nothing. */
public final class Backup {
    private Backup() {}

    /** The copy gets its name only once it is whole and on the disk. */
    public static void write(Path stateFolder, Path file) {
        Path database = StateFolder.databaseIn(stateFolder);
        if (!Files.exists(database)) {
            throw new SluiceException("there is nothing to back up yet: " + database + " doesn't exist");
        }
        Path target = file.toAbsolutePath();
        try {
            Path folder = folderFor(target, database);
            // Only its owner may read a temporary file.
            Path draft = Files.createTempFile(folder, ".sluice-backup-", ".partial");
            try {
                copy(database, draft, target);
                flush(draft);
                name(draft, target);
                flush(folder);
            } finally {
                Files.deleteIfExists(draft);
                Files.deleteIfExists(folder.resolve(draft.getFileName() + "-journal"));
            }
        } catch (FileAlreadyExistsException e) {
            throw taken(target);
        } catch (IOException e) {
            throw new SluiceException(
                    "can't write " + target + ": "
                            + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
                    e);
        }
    }

    private static Path folderFor(Path target, Path database) throws IOException {
        if (Files.isDirectory(target)) {
            throw new UsageException(target + " is a folder. Name a new file, such as " + target.resolve("sluice.db"));
        }
        Path folder = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            throw new UsageException("can't write " + target + ": there is no folder " + folder);
        }
        // SQLite's own files come and go, and it would take a copy of such a name for one of them.
        String real = folder.toRealPath().resolve(target.getFileName()).toString();
        String live = database.toRealPath().toString();
        if (Stream.of("", "-wal", "-shm", "-journal").anyMatch(suffix -> real.equalsIgnoreCase(live + suffix))) {
            throw new UsageException(target + " belongs to the database itself. Name another file.");
        }
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw taken(target);
        }
        return folder;
    }

    /** One statement reads one snapshot, and holds up no writer. */
    private static void copy(Path database, Path draft, Path target) {
        Schema.checkIntegrity(database);
        SQLiteConfig readOnly = Database.settings();
        readOnly.setReadOnly(true);
        try (Connection connection = readOnly.createConnection(Database.url(database));
                PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
            vacuum.setString(1, draft.toString());
            vacuum.execute();
        } catch (SQLException e) {
            throw new SluiceException("can't copy " + database + " to " + target + ": " + e.getMessage(), e);
        }
    }

    /** A link can't replace a file that has appeared meanwhile, as a move might. Some file systems have no links. */
    private static void name(Path draft, Path target) throws IOException {
        try {
            Files.createLink(target, draft);
        } catch (IOException | UnsupportedOperationException e) {
            Files.move(draft, target);
        }
    }

    private static void flush(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException e) {
            // Not every file system flushes a folder.
            if (!Files.isDirectory(path)) {
                throw e;
            }
        }
    }

    private static UsageException taken(Path target) {
        return new UsageException(target + " already exists, and a backup replaces nothing. Name a new file.");
    }
}
