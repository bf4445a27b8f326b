package dev.sluice.runner.internal.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;
import org.sqlite.SQLiteConfig;

/** One connection, which threads may share. No network call or subprocess belongs inside a transaction. */
public final class Database implements AutoCloseable {
    private static final int BUSY_TIMEOUT_MS = 30_000;

    private final Path file;
    private final Connection connection;
    private final DSLContext sql;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    private Database(Path file, Connection connection) {
        this.file = file;
        this.connection = connection;
        this.sql = Jooq.on(connection);
    }

    static Database open(Path file) {
        SQLiteConfig settings = settings();
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A decision that a power cut could undo might already have started an agent.
        settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        settings.enforceForeignKeys(true);
        try {
            return new Database(file, settings.createConnection(url(file)));
        } catch (SQLException e) {
            throw Schema.explain(file, e);
        }
    }

    static SQLiteConfig settings() {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setBusyTimeout(BUSY_TIMEOUT_MS);
        return settings;
    }

    /** As a URI, so that a question mark in the path isn't read as the start of the options. */
    static String url(Path file) {
        return "jdbc:sqlite:" + file.toUri();
    }

    /** Reads from one snapshot. */
    public <T> T read(Function<DSLContext, T> query) {
        return transaction("BEGIN", query);
    }

    /** Writes all or nothing. The write lock is taken first, so what the work reads stays true until it ends. */
    public <T> T write(Function<DSLContext, T> work) {
        return transaction("BEGIN IMMEDIATE", work);
    }

    /** Makes these writes, all or nothing. */
    void writeAll(Stream<Write> writes) {
        write(transaction -> {
            writes.forEachOrdered(this::execute);
            return true;
        });
    }

    /** As a batch, since the driver follows any other insert with a query for its key. */
    private void execute(Write write) {
        try {
            PreparedStatement statement = prepared.get(write.sql());
            if (statement == null) {
                statement = connection.prepareStatement(write.sql());
                prepared.put(write.sql(), statement);
            }
            for (int i = 0; i < write.values().size(); i++) {
                statement.setObject(i + 1, write.values().get(i));
            }
            statement.addBatch();
            statement.executeBatch();
        } catch (SQLException e) {
            discard(write.sql(), e);
            throw Schema.explain(file, e);
        }
    }

    /** A statement that has failed may be of no further use. */
    private void discard(String statement, SQLException failure) {
        try {
            PreparedStatement failed = prepared.remove(statement);
            if (failed != null) {
                failed.close();
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    /** A number that changes whenever another connection commits. */
    public synchronized long dataVersion() {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("PRAGMA data_version")) {
            result.next();
            return result.getLong(1);
        } catch (SQLException e) {
            throw Schema.explain(file, e);
        }
    }

    private synchronized <T> T transaction(String begin, Function<DSLContext, T> work) {
        try (Statement control = connection.createStatement()) {
            control.execute(begin);
            try {
                T result = work.apply(sql);
                control.execute("COMMIT");
                return result;
            } catch (SQLException | RuntimeException | Error e) {
                rollBack(control, e);
                throw e;
            }
        } catch (SQLException e) {
            throw Schema.explain(file, e);
        } catch (DataAccessException e) {
            SQLException cause = e.getCause(SQLException.class);
            throw cause == null ? e : Schema.explain(file, cause);
        }
    }

    private static void rollBack(Statement control, Throwable failure) {
        try {
            control.execute("ROLLBACK");
        } catch (SQLException alreadyRolledBack) {
            failure.addSuppressed(alreadyRolledBack);
        }
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw Schema.explain(file, e);
        }
    }
}
