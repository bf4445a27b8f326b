package dev.sluice.runner.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.job.JobId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlacedJobTest {
    @Test
    void aFolderThatCannotBeReadEndsNoJobButOneThatIsGoneDoes(@TempDir Path folder) throws IOException {
        JobFolder job = JobFolders.in(folder).of(new JobId("agent/t-1", 1));
        PlacedJob placed = new PlacedJob("shop", job, new JobFolder.Placement("a", UUID.randomUUID(), "T-1"));
        Disk.link(job.path(), job.path());

        assertThat(placed.isOver()).isFalse();

        Files.delete(job.path());
        assertThat(placed.isOver()).isTrue();
    }
}
