package dev.sluice.gitea;

import dev.sluice.port.Forge;
import dev.sluice.simulators.gitea.GiteaMirror;
import dev.sluice.simulators.gitea.GiteaRepository;
import dev.sluice.testkit.ForgeContract;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class GiteaForgeContractTest extends ForgeContract {
    private GiteaRepository repository;
    private GiteaMirror mirror;
    private Forge forge;

    @BeforeEach
    void makeForge(@TempDir Path folder) {
        repository = GiteaRepository.withCommit();
        mirror = new GiteaMirror(repository, folder);
        forge = Adapters.forge(repository).build();
    }

    @Override
    protected Forge forge() {
        return forge;
    }

    @Override
    protected Path repository() {
        return mirror.fetch().path();
    }

    @Override
    protected void push(String branch) {
        mirror.push(branch);
    }

    @Override
    protected void eventually(Runnable step) {
        Adapters.eventually(step);
    }

    @Override
    protected void closeByHand(long number) {
        repository.close(number);
    }

    @Override
    protected List<String> comments(long number) {
        return repository.comments(number);
    }
}
