package com.example.embedded;

import dev.sluice.port.Forge;
import dev.sluice.testkit.BareRepository;
import dev.sluice.testkit.ForgeContract;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class BareForgeTest extends ForgeContract {
    @TempDir
    Path repository;

    private BareForge forge;

    @BeforeEach
    void create() {
        forge = new BareForge(BareRepository.create(repository).path());
    }

    @Override
    protected Forge forge() {
        return forge;
    }

    @Override
    protected Set<Extra> lacks() {
        return Set.of(Extra.DELETING_BRANCHES, Extra.LABELS);
    }

    @Override
    protected Path repository() {
        return repository;
    }

    @Override
    protected void closeByHand(long number) {
        forge.close(number);
    }

    @Override
    protected List<String> comments(long number) {
        return forge.comments();
    }
}
