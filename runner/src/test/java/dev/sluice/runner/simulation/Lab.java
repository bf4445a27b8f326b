package dev.sluice.runner.simulation;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.store.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.MDC;

/** Gives each run an empty database of its own, in memory-backed files where there are any, so that commits are cheap. */
final class Lab implements BeforeAllCallback, AfterAllCallback {
    private static final Path MEMORY = Path.of("/dev/shm");

    private Path root;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        root = Files.isWritable(MEMORY)
                ? Files.createTempDirectory(MEMORY, "sluice")
                : Files.createTempDirectory("sluice");
        StateFolder.open(root.resolve("empty"));
    }

    @Override
    public void afterAll(ExtensionContext context) {
        Disk.delete(root);
    }

    Outcome run(long seed, Set<Fault> faults, UnaryOperator<ProjectServices> rewire) {
        try (var unlogged = MDC.putCloseable("simulated", "true")) {
            Path folder = Files.createTempDirectory(root, "run");
            Files.copy(root.resolve("empty/sluice.db"), folder.resolve("sluice.db"));
            Outcome outcome = Simulation.run(seed, faults, StateFolder.open(folder), rewire);
            Disk.delete(folder);
            return outcome;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
