package dev.sluice.runner.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
    @TempDir
    Path dir;

    @Test
    void theKnownVersionIsThatOfTheNewestMigration() {
        try (Database database = StateFolder.open(dir).connect()) {
            Object newest = database.read(
                    sql -> sql.fetchValue("SELECT max(CAST(version AS INTEGER)) FROM flyway_schema_history"));
            Object journalMode = database.read(sql -> sql.fetchValue("PRAGMA journal_mode"));

            assertThat(newest).hasToString(Integer.toString(Schema.VERSION));
            assertThat(journalMode).isEqualTo("wal");
        }
    }

    @Test
    void aFolderWithAnAwkwardNameWorksAndIgnoresItself() {
        Path folder = dir.resolve("a b?mode=ro#%20");

        StateFolder.open(folder).connect().close();

        assertThat(folder.resolve("sluice.db")).exists();
        assertThat(folder.resolve(".gitignore")).hasContent("*");
    }

    @Test
    void aFileThatIsNoDatabaseIsReportedAndLeftUntouched() throws IOException {
        Files.writeString(dir.resolve("sluice.db"), "not a database, but somebody's notes\n".repeat(100));

        assertRefusedUntouched(() -> StateFolder.open(dir), "corrupt");
    }

    @Test
    void damageDeepInTheFileStopsAnEngine() throws IOException {
        StateFolder state = StateFolder.open(dir);
        byte[] bytes = Files.readAllBytes(dir.resolve("sluice.db"));
        Arrays.fill(bytes, bytes.length - 3 * 4096, bytes.length - 4096, (byte) 7);
        Files.write(dir.resolve("sluice.db"), bytes);

        assertRefusedUntouched(() -> state.lockForEngine(Duration.ZERO), "corrupt");
    }

    @Test
    void aNewerDatabaseIsReportedAndLeftUntouched() throws IOException, SQLException {
        StateFolder.open(dir);
        execute("UPDATE flyway_schema_history SET version = '99' WHERE version = '1'");

        assertRefusedUntouched(() -> StateFolder.open(dir), "newer Sluice");
    }

    @Test
    void somebodyElsesDatabaseIsLeftUntouched() throws IOException, SQLException {
        execute("CREATE TABLE recipe (name TEXT)");

        assertRefusedUntouched(() -> StateFolder.open(dir), "sluice.db");
    }

    @Test
    void oneEngineHoldsTheLockAndARefusalDoesNotFreeIt() {
        StateFolder state = StateFolder.open(dir);
        try (EngineLock first = state.lockForEngine(Duration.ZERO).orElseThrow()) {
            assertThat(StateFolder.open(dir.resolve(".")).lockForEngine(Duration.ZERO))
                    .isEmpty();
            assertThat(state.lockForEngine(Duration.ZERO)).isEmpty();
        }

        assertThat(state.lockForEngine(Duration.ZERO)).hasValueSatisfying(EngineLock::close);
    }

    private void assertRefusedUntouched(Runnable use, String message) throws IOException {
        byte[] before = Files.readAllBytes(dir.resolve("sluice.db"));

        assertThatThrownBy(use::run).isInstanceOf(SluiceException.class).hasMessageContaining(message);
        assertThat(dir.resolve("sluice.db")).hasBinaryContent(before);
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(Database.url(dir.resolve("sluice.db")));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
