package dev.sluice.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A service needn't be thread-safe, even if the host has Sluice call it while the engine runs. */
class OneCallAtATimeTest {
    private static final Executor OWN_THREAD = work -> new Thread(work).start();

    enum HostCall {
        DIAGNOSE,
        DRY_RUN,
        LOCAL_MERGE
    }

    @ParameterizedTest
    @EnumSource
    void theHostsCallWaitsForTheEngines(HostCall hostCall, @TempDir Path dir) {
        MemoryBoard board = new MemoryBoard();
        try (Rig rig = new Rig(dir, board, project -> project)) {
            rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
            long number = rig.pr(rig.add("Add a basket", "Todo")).number();
            AtomicBoolean engineIsInside = new AtomicBoolean();
            CompletableFuture<Void> release = new CompletableFuture<>();
            List<String> overlaps = new CopyOnWriteArrayList<>();
            board.before = call -> {
                if (engineIsInside.compareAndSet(false, true)) {
                    release.join();
                } else if (!release.isDone()) {
                    overlaps.add(call);
                }
            };
            var sweep = CompletableFuture.runAsync(rig::tick, OWN_THREAD);
            Rig.until(engineIsInside::get);

            var asked = CompletableFuture.runAsync(
                    () -> {
                        switch (hostCall) {
                            case DIAGNOSE -> rig.sluice().diagnose();
                            case DRY_RUN -> rig.sluice().dryRun();
                            case LOCAL_MERGE -> rig.forge().merge(number);
                        }
                    },
                    OWN_THREAD);
            try {
                Rig.until(() -> !overlaps.isEmpty() || aCallAwaitsItsTurn());
            } finally {
                release.complete(null);
            }
            CompletableFuture.allOf(sweep, asked).join();

            assertThat(overlaps).isEmpty();
        }
    }

    private static boolean aCallAwaitsItsTurn() {
        return Thread.getAllStackTraces().values().stream()
                .map(stack ->
                        Stream.of(stack).map(StackTraceElement::getMethodName).toList())
                .anyMatch(methods -> methods.contains("park") && methods.contains("awaitTurn"));
    }
}
