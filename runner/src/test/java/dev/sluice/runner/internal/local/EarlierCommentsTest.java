package dev.sluice.runner.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Comment;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlierCommentsTest {
    private static final UUID FIRST = UUID.randomUUID();
    private static final UUID SECOND = UUID.randomUUID();

    @TempDir
    Path dir;

    @Test
    void whatAnEarlierReleaseStoredIsSluicesOwnAndHasATime() throws SQLException {
        storeAsReleased();

        try (Database db = StateFolder.open(dir).connect()) {
            var board = new SqliteBoard(db, "shop", "repo", List.of("Todo"), "Todo", "Done", Clock.systemUTC());
            board.comment(board.card("T-12").id(), FIRST, "One");

            assertThat(board.card("T-12").latestComment()).contains(SECOND.toString());
            assertThat(board.discussion("T-12"))
                    .allMatch(comment -> comment.source() == Comment.Source.SLUICE)
                    .allMatch(comment -> comment.createdAt().equals(Instant.ofEpochMilli(2000)))
                    .map(comment -> comment.postedAs().orElseThrow())
                    .containsExactly(FIRST, SECOND);
            board.comment("T-12", "A person's");
            assertThat(board.comments("T-12")).containsExactly("One", "/sluice stop");
        }
    }

    private void storeAsReleased() throws SQLException {
        String url = "jdbc:sqlite:" + dir.resolve("sluice.db").toUri();
        Flyway.configure()
                .dataSource(url, "", "")
                .locations("classpath:dev/sluice/migration")
                .target("2")
                .load()
                .migrate();
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    INSERT INTO local_card VALUES ('shop', 12, 'repo', 'Basket', 'Todo', 0, 1, 0, 1000, 2000, 1, NULL, '');
                    INSERT INTO local_comment VALUES
                        (1, 'shop', 'T-12', '%1$s', 'One'),
                        (2, 'shop', 'T-12', '%2$s', '/sluice stop'),
                        (3, 'shop', '#12', '%1$s', 'On the pull request'),
                        (4, 'blog', 'T-12', '%1$s', 'In another project');
                    """.formatted(FIRST, SECOND));
        }
    }
}
