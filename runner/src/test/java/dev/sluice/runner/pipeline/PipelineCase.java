package dev.sluice.runner.pipeline;

import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Policy;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test of the pipeline through the real engine, on the local forge and a board that can be made to fail. */
abstract class PipelineCase {
    /** The classes that have run, so that row coverage is judged only on all of them. */
    static final Set<Class<?>> RAN = ConcurrentHashMap.newKeySet();

    final MemoryBoard board = new MemoryBoard();

    @TempDir
    Path dir;

    Rig rig;

    @BeforeEach
    void open() {
        RAN.add(getClass());
        rig = new Rig(dir, board, project -> project);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    void policy(UnaryOperator<Policy.Builder> change) {
        rig.restart(project -> project.policy(change.apply(Policy.builder()).build()));
    }
}
