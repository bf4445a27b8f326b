package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubfolderTest {
    @TempDir
    Path folder;

    @Test
    void pathsInTheFileStartAtItAndArgumentsAtTheWorkingFolder() throws IOException {
        Shop shop = new Shop(folder);
        shop.configure();
        Path below = Files.createDirectories(shop.file("src/main"));
        Files.writeString(below.resolve("task.md"), "Written below");

        Shop.run(below, false, "add", "A task", "--body-file", "task.md").ok();

        assertThat(shop.sluice("show", "T-1").ok()).contains("Written below");
        assertThat(below.resolve(".sluice")).doesNotExist();
        assertThat(Shop.run(below, false, "cards", "--config", "sluice.yaml").failed(2))
                .contains(below + "/sluice.yaml doesn't exist");
        assertThat(Shop.run(below, false, "init").failed(1)).contains(shop.file("sluice.yaml") + " already exists");
    }

    @Test
    void aFileInAnAgentsWorktreeIsPassedOver() throws IOException {
        Shop shop = new Shop(folder);
        shop.configure();
        shop.sluice("add", "Ours").ok();
        Path worktree = Files.createDirectories(shop.file(".sluice/projects/shop/worktrees/t-1"));
        Path below = Files.createDirectories(worktree.resolve("projects/inner"));
        Files.writeString(worktree.resolve("sluice.yaml"), "projects: {planted: {repo: .}}\n");
        Files.createFile(worktree.resolve("sluice.db"));

        for (Path start : new Path[] {worktree, below}) {
            Outcome cards = Shop.run(start, false, "cards");
            assertThat(cards.ok()).contains("Ours");
            assertThat(cards.err()).contains(worktree + "/sluice.yaml is where agents write");
        }
        assertThat(Shop.run(worktree, false, "init").failed(2)).contains("your own checkout");
        Files.delete(shop.file("sluice.yaml"));
        assertThat(Shop.run(worktree, false, "cards").failed(2)).contains("where agents write", "--config");
    }
}
