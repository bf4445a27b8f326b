package dev.sluice.runner.internal.local;

import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.simulators.ManualClock;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A state folder and a person's working copy, on which a test builds local forges. */
abstract class ForgeFixture {
    final ManualClock clock = new ManualClock();

    @TempDir
    Path temp;

    StateFolder state;
    Database db;
    TestRepository repo;

    @BeforeEach
    void openState() {
        state = StateFolder.open(temp.resolve("state"));
        db = state.connect();
        repo = TestRepository.checkedOut(temp.resolve("shop"));
    }

    @AfterEach
    void endChecks() {
        Disk.children(state.project("shop").getParent()).stream()
                .flatMap(project -> Disk.children(project.resolve("checks")).stream())
                .forEach(check -> new CheckFolder(check).delete());
        db.close();
    }

    /** A new instance, which knows only what another process would. */
    SqliteForge forge(String project, Optional<String> check) {
        Clone clone = new Clone(
                state.project(project), repo.url(), Optional.empty(), List.of(), Optional::empty, KnownSecrets.NONE);
        Optional<String> command = check.map(script -> "scratch=" + temp + "; " + script);
        return new SqliteForge(
                db,
                project,
                state.project(project),
                clone,
                command.map(Confiners::unconfined),
                clock,
                Rules.CHECK_ONLY);
    }

    PullRequest propose(SqliteForge forge, String branch, String path) {
        repo.commit(branch, path, "work\n");
        return open(forge, branch);
    }

    static PullRequest open(SqliteForge forge, String branch) {
        return forge.open(Proposal.builder()
                .branch(branch)
                .base("main")
                .title("Work on " + branch)
                .body("")
                .build());
    }

    static PullRequest read(SqliteForge forge, long number) {
        return forge.read(Set.of(number)).get(0);
    }

    void touch(String name) {
        Disk.write(temp.resolve(name), "");
    }

    List<String> lines(String name) {
        return Disk.read(temp.resolve(name)).orElse("").lines().toList();
    }
}
