package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.worker.WorkerFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a worker refuses before it calls any server. */
class WorkerCommandTest {
    private static final String EXECUTOR =
            "executor: {type: temporal, address: '127.0.0.1:1', apiKey: made-up-temporal-key}\n";

    @TempDir
    Path folder;

    private Outcome worker(String settings, String hook, String... options) throws IOException {
        Files.writeString(
                folder.resolve("sluice.yaml"),
                settings + "projects: {shop: {repo: ., sandbox: {enabled: false}, hooks: {beforeRun: '" + hook
                        + "'}}}\n");
        return Shop.run(
                folder,
                false,
                Stream.concat(Stream.of("worker"), Stream.of(options)).toArray(String[]::new));
    }

    @Test
    void itNeedsAnExecutorAndASlot() throws IOException {
        assertThat(worker("", "true").failed(2)).contains("add `executor: {type: temporal");
        assertThat(worker(EXECUTOR, "true", "--slots", "0").failed(2)).contains("at least 1");
    }

    @Test
    void itKeepsOutOfTheEnginesFolderAndAnotherWorkers() throws IOException {
        assertThat(worker(EXECUTOR, "true", "--state", ".sluice").failed(2)).contains("is an engine's state folder");

        try (WorkerFolder other = WorkerFolder.lock(StateFolder.makePrivate(folder.resolve(".sluice/worker")))) {
            assertThat(worker(EXECUTOR, "true").failed(1))
                    .contains("another worker is already running on " + other.root());
        }
    }

    @Test
    void itGivesNoHookTheKey() throws IOException {
        assertThat(worker(EXECUTOR, "curl -H made-up-temporal-key localhost").failed(2))
                .contains("secret")
                .doesNotContain("made-up");
    }
}
