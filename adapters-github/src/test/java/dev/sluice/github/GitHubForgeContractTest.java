package dev.sluice.github;

import dev.sluice.port.Forge;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.testkit.ForgeContract;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class GitHubForgeContractTest extends ForgeContract {
    private GitHubSimulator github;
    private Forge forge;

    @BeforeEach
    void start(@TempDir Path folder) {
        github = GitHubSimulator.in(folder, new ManualClock());
        forge = Simulated.forge(github).build();
    }

    @AfterEach
    void stop() {
        Simulated.stop(github);
    }

    @Override
    protected Forge forge() {
        return forge;
    }

    @Override
    protected Path repository() {
        return github.git().path();
    }

    @Override
    protected void closeByHand(long number) {
        github.pulls().close(number);
    }

    @Override
    protected List<String> comments(long number) {
        return github.pulls().get(number).comments();
    }
}
