package dev.sluice.runner.internal.job;

import dev.sluice.runner.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The contract, on one worker behind a real server. */
class RemoteJobsTest extends JobsContract {
    private TestFleet fleet;

    @BeforeEach
    void startServer() {
        fleet = new TestFleet(this);
    }

    @Override
    @AfterEach
    void leaveNothingRunning() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Override
    Jobs runner(Project built, Path folder, List<String> afterJob) {
        if (fleet.workers.isEmpty()) {
            fleet.addWorker(1, built);
        }
        fleet.workers.get(0).configure(built);
        return fleet.open(built, 1);
    }

    @Override
    Optional<Path> worktree() {
        return Optional.of(fleet.workers.get(0).worktree(BRANCH)).filter(Files::exists);
    }
}
