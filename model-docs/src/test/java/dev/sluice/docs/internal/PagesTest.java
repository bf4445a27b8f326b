package dev.sluice.docs.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.internal.MermaidText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagesTest {
    private static final Path FOLDER = Path.of("..", "docs", "machines");
    private static final Path SAMPLES = Path.of("target", "diagrams");

    @Test
    void theCommittedPagesAreCurrent() throws IOException {
        for (Map.Entry<String, String> page : Pages.all().entrySet()) {
            Path file = FOLDER.resolve(page.getKey());
            if (Boolean.getBoolean("regenerate")) {
                Files.createDirectories(FOLDER);
                Files.writeString(file, page.getValue());
            }
            assertThat(Files.exists(file) ? Files.readAllLines(file) : List.<String>of())
                    .withFailMessage("docs/machines/%s is stale. To regenerate it: %s", page.getKey(), Pages.COMMAND)
                    .isEqualTo(page.getValue().lines().toList());
        }
    }

    /** The diagram is left in {@code target/diagrams}, where CI has Mermaid draw it. */
    @ParameterizedTest
    @ValueSource(strings = {"pipeline", "lifecycle"})
    void theDetailHasEveryRowAndStaysWithinMermaidsLimit(String machine) throws IOException {
        String detail = Machines.diagram(machine, "mermaid", true);
        Files.createDirectories(SAMPLES);
        Files.writeString(SAMPLES.resolve(machine + ".mmd"), detail);

        assertThat(Machines.subject(machine).machine().rows())
                .allSatisfy(row -> assertThat(detail)
                        .contains(MermaidText.escape(
                                row.name() + ": " + row.trigger().label())));
        assertThat(detail).hasSizeLessThan(50_000);
    }
}
