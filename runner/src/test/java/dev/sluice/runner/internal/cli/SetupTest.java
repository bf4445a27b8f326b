package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupTest {
    @Test
    void aKeyThatTwoTicketsOfOneProjectShareMeansTheNewer(@TempDir Path dir) throws IOException {
        MemoryBoard board = new MemoryBoard();
        try (Rig rig = new Rig(dir, board, project -> project)) {
            String key = rig.add("Older", "Backlog");
            board.edit(key, card -> card.id("another id").title("Newer"));
            rig.settle();
            assertThat(rig.sluice().status()).hasSize(2);
        }
        Files.writeString(dir.resolve("sluice.yaml"), "state: state\nprojects: {shop: {repo: shop.git}}\n");

        assertThat(Shop.run(dir, false, "explain", "M-1").out()).startsWith("M-1: Newer");
    }
}
