package dev.sluice.runner.internal.store;

import dev.sluice.runner.SluiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;

/** Checks and upgrades the database file. The checks only read, so a file that fails one is left as it was. */
final class Schema {
    /** The newest migration. Knowing it spares each command the cost of starting Flyway. */
    static final int VERSION = 8;

    private Schema() {}

    static boolean isCurrent(Path file) {
        if (Files.notExists(file)
                || ask(file, "SELECT count(*) FROM sqlite_master WHERE name = 'flyway_schema_history'")
                        .equals("0")) {
            return false;
        }
        long version = Long.parseLong(
                ask(file, "SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM flyway_schema_history"));
        if (version > VERSION) {
            throw new SluiceException(file + " was written by a newer Sluice (format " + version
                    + "; this one reads up to " + VERSION + "). It was left untouched: upgrade Sluice.");
        }
        return version == VERSION;
    }

    static void checkIntegrity(Path file) {
        String verdict = Files.exists(file) ? ask(file, "PRAGMA quick_check(1)") : "ok";
        if (!verdict.equals("ok")) {
            throw corrupt(file, verdict.replace('\n', ' '));
        }
    }

    static void migrate(Path file) {
        SQLiteDataSource source = new SQLiteDataSource(Database.settings());
        source.setUrl(Database.url(file));
        try {
            Flyway.configure(Schema.class.getClassLoader())
                    .dataSource(source)
                    .locations("classpath:dev/sluice/migration")
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new SluiceException("can't upgrade " + file + ": " + e.getMessage(), e);
        }
        // Only now, so that somebody else's database, which Flyway refuses, keeps its journal mode.
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA journal_mode = WAL");
        } catch (SQLException e) {
            throw explain(file, e);
        }
    }

    /** Puts a database's failure in words that say what to do. */
    static SluiceException explain(Path file, SQLException failure) {
        int code = failure.getErrorCode();
        if (code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code) {
            return corrupt(file, String.valueOf(failure.getMessage()));
        }
        return new SluiceException("can't use " + file + ": " + failure.getMessage(), failure);
    }

    private static SluiceException corrupt(Path file, String detail) {
        return new SluiceException(file + " is corrupt: " + detail
                + ". It was left untouched: restore it from a backup, or move it away to start afresh.");
    }

    private static String ask(Path file, String query) {
        SQLiteConfig readOnly = Database.settings();
        readOnly.setReadOnly(true);
        try (Connection connection = readOnly.createConnection(Database.url(file));
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        } catch (SQLException e) {
            throw explain(file, e);
        }
    }
}
