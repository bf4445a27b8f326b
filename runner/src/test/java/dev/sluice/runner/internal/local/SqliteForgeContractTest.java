package dev.sluice.runner.internal.local;

import dev.sluice.port.Forge;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.TestRepository;
import dev.sluice.testkit.ForgeContract;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class SqliteForgeContractTest extends ForgeContract {
    @TempDir
    Path temp;

    private Database db;
    private SqliteForge forge;

    @BeforeEach
    void open() {
        TestRepository repo = TestRepository.bare(repository());
        StateFolder state = StateFolder.open(temp.resolve("state"));
        db = state.connect();
        Clone clone = new Clone(
                state.project("shop"), repo.url(), Optional.empty(), List.of(), Optional::empty, KnownSecrets.NONE);
        forge = new SqliteForge(
                db, "shop", state.project("shop"), clone, Optional.empty(), Clock.systemUTC(), Rules.CHECK_ONLY);
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Override
    protected Forge forge() {
        return forge;
    }

    @Override
    protected Path repository() {
        return temp.resolve("shop.git");
    }

    @Override
    protected void closeByHand(long number) {
        forge.close(number);
    }

    @Override
    protected List<String> comments(long number) {
        return forge.comments(number);
    }
}
