package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.internal.worker.WorkerFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigSearchTest {
    private static final int OWNER_FOR_ROOT = 4242;

    @Test
    void anotherUsersFileIsTakenOnlyInTheWorkingFolder(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("sluice.yaml"));
        Path below = Files.createDirectory(folder.resolve("below"));
        if (Files.getAttribute(file, "unix:uid").equals(0)) {
            Files.setAttribute(file, "unix:uid", OWNER_FOR_ROOT);
        }
        long owner = (Integer) Files.getAttribute(file, "unix:uid");

        assertThat(new ConfigSearch(below, owner).find()).contains(file);
        assertThat(new ConfigSearch(folder, owner + 1).find()).contains(file);
        assertThatThrownBy(new ConfigSearch(below, owner + 1)::find)
                .hasMessageContainingAll(file.toString(), "another user", "--config");
    }

    @Test
    void aFileInAWorkersWorktreeIsPassedOver(@TempDir Path folder) throws IOException {
        Path own = Files.createFile(folder.resolve("sluice.yaml"));
        Path worktree = Files.createDirectories(folder.resolve("worker/projects/shop/worktrees/agent+t-1"));
        Files.createFile(worktree.resolve("sluice.yaml"));
        WorkerFolder.lock(folder.resolve("worker")).close();

        assertThat(new ConfigSearch(worktree).find()).contains(own);
    }
}
