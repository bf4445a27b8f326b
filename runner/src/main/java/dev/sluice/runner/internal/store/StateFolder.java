package dev.sluice.runner.internal.store;

import dev.sluice.runner.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;

/** Where everything that Sluice keeps lies: the database, the locks, and each project's clone, worktrees and jobs. */
public final class StateFolder {
    private static final Duration MIGRATION_PATIENCE = Duration.ofMinutes(2);

    private final Path root;

    private StateFolder(Path root) {
        this.root = root;
    }

    /** Creates the folder if need be, for its owner's eyes only, and brings its database up to date. */
    public static StateFolder open(Path folder) {
        StateFolder state = new StateFolder(makePrivate(folder));
        state.migrate();
        return state;
    }

    /** Creates a folder for state if need be, for its owner's eyes only and out of git's sight. Returns its whole path. */
    public static Path makePrivate(Path folder) {
        Path root = folder.toAbsolutePath().normalize();
        try {
            if (!Files.isDirectory(root)) {
                Files.createDirectories(root);
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            }
            if (Files.notExists(root.resolve(".gitignore"))) {
                Files.writeString(root.resolve(".gitignore"), "*\n");
            }
        } catch (IOException e) {
            throw new SluiceException("can't create the state folder " + root + ": " + e, e);
        }
        return root;
    }

    public Path root() {
        return root;
    }

    /** Holds the project's clone, worktrees and jobs. */
    public Path project(String name) {
        return project(root, name);
    }

    /** The same, in a state folder that needn't exist. */
    public static Path project(Path root, String name) {
        return projects(root).resolve(name);
    }

    /** Holds every project's folder. */
    public static Path projects(Path root) {
        return root.resolve("projects");
    }

    /** Whether Sluice has kept its state in this folder. */
    public static boolean isOne(Path folder) {
        return Files.exists(new StateFolder(folder).databaseFile());
    }

    /** The lock of a worker's folder, which has projects' clones and worktrees too, but no database. */
    public static Path workerLockIn(Path folder) {
        return folder.resolve("worker.lock");
    }

    /** A new connection to the database. */
    public Database connect() {
        return Database.open(databaseFile());
    }

    /** The right to be this folder's one engine, once the database has passed its integrity check. */
    public Optional<EngineLock> lockForEngine(Duration patience) {
        Optional<EngineLock> lock = EngineLock.acquire(root.resolve("engine.lock"), patience);
        try {
            lock.ifPresent(held -> Schema.checkIntegrity(databaseFile()));
            return lock;
        } catch (RuntimeException e) {
            lock.ifPresent(EngineLock::close);
            throw e;
        }
    }

    private Path databaseFile() {
        return databaseIn(root);
    }

    static Path databaseIn(Path root) {
        return root.resolve("sluice.db");
    }

    /** Commands that start together queue on a lock of their own, so that none mistakes another for an engine. */
    private void migrate() {
        if (!Schema.isCurrent(databaseFile())) {
            try (EngineLock queue = EngineLock.acquire(root.resolve("migration.lock"), MIGRATION_PATIENCE)
                    .orElseThrow(() -> new SluiceException("another Sluice is still upgrading " + databaseFile()))) {
                if (!Schema.isCurrent(databaseFile())) {
                    migrateAsEngine();
                }
            }
        }
    }

    private void migrateAsEngine() {
        try (EngineLock engine = lockForEngine(Duration.ZERO)
                .orElseThrow(() -> new SluiceException(databaseFile()
                        + " needs an upgrade, but an older Sluice is running on it. Stop that first."))) {
            Schema.migrate(databaseFile());
        }
    }
}
