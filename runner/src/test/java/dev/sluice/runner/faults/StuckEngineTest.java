package dev.sluice.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StuckEngineTest {
    @Test
    void aListenerThatNeverReturnsIsAFaultOfTheEngineWhileItLasts(@TempDir Path dir) {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (Rig rig = Rig.local(dir);
                Sluice sluice = rig.builder()
                        .listener(transition -> {
                            entered.complete(null);
                            released.join();
                        })
                        .build()) {
            try {
                sluice.start();
                rig.desk.add("One", "Backlog");
                Rig.until(entered::isDone);
                assertThat(sluice.engineFault()).isEmpty();

                rig.clock.advance(Duration.ofMinutes(3));

                assertThat(sluice.engineFault())
                        .hasValueSatisfying(fault -> assertThat(fault).contains("stuck"));
            } finally {
                released.complete(null);
            }
            Rig.until(() -> sluice.engineFault().isEmpty());
        }
    }
}
