package dev.sluice.released;

import static dev.sluice.released.Installation.KEY;
import static dev.sluice.released.Installation.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.WorkflowType;
import dev.sluice.testing.TestRepository;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens the state folders that releases wrote. Never record a release's again to make this pass. */
class ReleasedStateTest {
    private static final Path RELEASES = Path.of("src/test/resources/released");

    record Recorded(Path zip, String name, Properties about) {}

    static List<Named<Recorded>> states() throws IOException {
        List<Named<Recorded>> states = new ArrayList<>();
        for (Path file : find(RELEASES, ".zip")) {
            try (FileSystem zip = FileSystems.newFileSystem(file)) {
                for (Path properties : find(zip.getPath("/"), ".properties")) {
                    Properties about = new Properties();
                    try (Reader in = Files.newBufferedReader(properties)) {
                        about.load(in);
                    }
                    String name = properties.getFileName().toString().replace(".properties", "");
                    states.add(Named.of(
                            file.getParent().getFileName() + " " + name + ": " + about.getProperty("holds"),
                            new Recorded(file, name, about)));
                }
            }
        }
        return states;
    }

    private static List<Path> find(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("states")
    void theTicketFinishesWithNothingLostAndNoCallRepeated(Recorded state, @TempDir Path dir) throws Exception {
        Path root = dir.toRealPath().resolve("elsewhere");
        try (FileSystem zip = FileSystems.newFileSystem(state.zip())) {
            Snapshot.restore(Files.readAllLines(zip.getPath(state.name() + ".listing")), zip.getPath("contents"), root);
        }
        List<String> journal = select(root, "SELECT row_name FROM journal ORDER BY id");

        try (Installation shop = new Installation(
                root,
                WorkflowType.valueOf(state.about().getProperty("workflow")),
                Instant.parse(state.about().getProperty("at")))) {
            assertThat(select(root, "SELECT facts ->> 'stage' FROM ticket WHERE facts ->> 'job' > 0"))
                    .as("the stage that the upgraded facts name")
                    .isEqualTo(select(root, "SELECT stage FROM job ORDER BY number DESC LIMIT 1"));
            List<String> took = new ArrayList<>(shop.finish());

            String release = state.about().getProperty("takes");
            Stream.of(release.split(", ")).forEach(took::remove);
            assertThat(took).as("what it took beyond the release's %s", release).isEmpty();
            assertThat(shop.ticket().branch()).isEqualTo("agent/t-1");
            assertThat(shop.sluice.localBoard(PROJECT).card(KEY).column()).isEqualTo("Done");
            assertThat(shop.sluice.history(PROJECT, KEY).stream().limit(journal.size()))
                    .map(transition -> transition.row())
                    .isEqualTo(journal);
        }
        assertThat(TestRepository.gitIn(root.resolve("shop.git"), "ls-tree", "--name-only", "main")
                        .lines())
                .containsAll(Files.readAllLines(root.resolve("written")));
    }

    private static List<String> select(Path root, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection database = Snapshot.connect(root.resolve(Snapshot.DATABASE));
                Statement query = database.createStatement();
                ResultSet result = query.executeQuery(sql)) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }
}
