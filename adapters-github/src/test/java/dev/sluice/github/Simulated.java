package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.port.ServiceException;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.OfficialSchema;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.InstalledApp;
import dev.sluice.simulators.github.ProjectBoard;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a simulated GitHub. With {@code SLUICE_SCHEMAS} set, all that a test sent must suit the real schema too. */
abstract class Simulated {
    final ManualClock clock = new ManualClock();
    GitHubSimulator github;

    @BeforeEach
    void startSimulator(@TempDir Path folder) {
        github = GitHubSimulator.in(folder, clock);
    }

    @AfterEach
    void stopSimulator() {
        stop(github);
    }

    static void stop(GitHubSimulator github) {
        github.close();
        if (!System.getenv().getOrDefault("SLUICE_SCHEMAS", "").isBlank()
                && !github.operations().isEmpty()) {
            OfficialSchema.named("github").assertAccepts(github.operations());
        }
    }

    static GitHubForge.Builder forge(GitHubSimulator github) {
        return GitHubForge.builder()
                .repository(GitHubSimulator.REPOSITORY)
                .token(GitHubSimulator.TOKEN)
                .endpoint(github.endpoint());
    }

    static GitHubBoard.Builder board(GitHubSimulator github) {
        return GitHubBoard.builder()
                .owner(GitHubSimulator.OWNER)
                .number(ProjectBoard.NUMBER)
                .repository(GitHubSimulator.REPOSITORY)
                .token(GitHubSimulator.TOKEN)
                .endpoint(github.endpoint());
    }

    GitHubForge.Builder appForge() {
        return forge(github)
                .token("")
                .app(InstalledApp.ID, InstalledApp.privateKey())
                .clock(clock);
    }

    GitHubBoard.Builder appBoard() {
        return board(github)
                .token("")
                .app(InstalledApp.ID, InstalledApp.privateKey())
                .clock(clock);
    }

    static ServiceException failure(Runnable call) {
        ServiceException failure = catchThrowableOfType(ServiceException.class, call::run);
        assertThat(failure).as("the call's failure").isNotNull().hasMessageNotContaining(GitHubSimulator.TOKEN);
        return failure;
    }
}
