package dev.sluice.runner.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    @TempDir
    Path dir;

    @TempDir
    Path copies;

    @Test
    void aCopyOfARunningSluiceIsPrivateAndItsWorkGoesOnOnceRestored() throws IOException {
        try (Rig rig = Rig.local(dir)) {
            rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
            String key = rig.add("Add a basket", "Todo");
            List<TicketStatus> before = rig.sluice().status();
            Path copy = copies.resolve("it's 100%?.db");

            rig.sluice().backup(copy);

            assertThat(copies.toFile().list()).hasSize(1);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
                    .isEqualTo("rw-------");
            rig.add("Too late", "Backlog");
            rig.sluice().close();
            Files.deleteIfExists(rig.state.resolve("sluice.db-wal"));
            Files.deleteIfExists(rig.state.resolve("sluice.db-shm"));
            Files.copy(copy, rig.state.resolve("sluice.db"), StandardCopyOption.REPLACE_EXISTING);
            rig.restart();

            assertThat(rig.sluice().status()).isEqualTo(before);
            rig.forge().merge(rig.pr(key).number());
            rig.settle();
            assertThat(rig.where(key)).isEqualTo("merged/Done");
            assertThat(rig.agent.stages(key)).containsExactly(Stage.DEVELOP, Stage.REVIEW);
        }
    }

    @Test
    void eachCopyHoldsWholeTransactionsWhileAnotherConnectionWrites() throws SQLException {
        StateFolder state = StateFolder.open(dir);
        AtomicBoolean writing = new AtomicBoolean(true);
        AtomicLong commits = new AtomicLong();
        try (Database database = state.connect()) {
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                while (writing.get()) {
                    database.write(sql -> sql.execute("INSERT INTO pause VALUES (1)")
                            + sql.execute(
                                    "INSERT INTO alert (at, project, text) VALUES (1, 'shop', hex(randomblob(500)))"));
                    commits.incrementAndGet();
                }
            });
            try {
                for (int i = 1; i <= 10; i++) {
                    long committed = commits.get() + 5;
                    Rig.until(() -> commits.get() >= committed);
                    Path copy = copies.resolve(i + ".db");

                    Backup.write(state.root(), copy);

                    String pauses = ask(copy, "SELECT count(*) FROM pause");
                    assertThat(Long.parseLong(pauses)).isGreaterThanOrEqualTo(committed);
                    assertThat(ask(copy, "SELECT count(*) FROM alert")).isEqualTo(pauses);
                    assertThat(ask(copy, "PRAGMA integrity_check")).isEqualTo("ok");
                }
            } finally {
                writing.set(false);
                writer.join();
            }
        }
    }

    @Test
    void anOlderDatabaseIsCopiedAsItIs() throws IOException, SQLException {
        Path database = dir.resolve("sluice.db");
        Flyway.configure()
                .dataSource(Database.url(database), null, null)
                .locations("classpath:dev/sluice/migration")
                .target("2")
                .load()
                .migrate();
        byte[] before = Files.readAllBytes(database);

        Backup.write(dir, copies.resolve("old.db"));

        assertThat(database).hasBinaryContent(before);
        assertThat(ask(copies.resolve("old.db"), "SELECT max(version) FROM flyway_schema_history"))
                .isEqualTo("2");
    }

    @Test
    void aRefusalLeavesNothingBehindAndReplacesNothing() throws IOException {
        assertRefused(copies.resolve("early.db"), "nothing to back up yet");
        assertThat(dir).isEmptyDirectory();
        StateFolder.open(dir);
        Path taken = Files.writeString(copies.resolve("taken.db"), "mine");
        Path dangling = Files.createSymbolicLink(copies.resolve("dangling.db"), copies.resolve("nowhere"));
        Path alias = Files.createSymbolicLink(copies.resolve("alias"), dir);

        assertRefused(taken, "already exists");
        assertRefused(dangling, "already exists");
        assertRefused(copies, "is a folder");
        assertRefused(copies.resolve("missing/copy.db"), "there is no folder");
        assertRefused(dir.resolve("sluice.db"), "the database itself");
        assertRefused(alias.resolve("sluice.db-journal"), "the database itself");
        byte[] damaged = Files.readAllBytes(dir.resolve("sluice.db"));
        Arrays.fill(damaged, 4096, damaged.length, (byte) 7);
        Files.write(dir.resolve("sluice.db"), damaged);
        assertRefused(copies.resolve("damaged.db"), "is corrupt");

        assertThat(taken).hasContent("mine");
        assertThat(copies.toFile().list()).containsExactlyInAnyOrder("taken.db", "dangling.db", "alias");
    }

    private void assertRefused(Path file, String reason) {
        assertThatThrownBy(() -> Backup.write(dir, file))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(reason);
    }

    private static String ask(Path file, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(Database.url(file));
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        }
    }
}
