package dev.sluice.runner.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocksTest {
    /** Holds a lock until its standard input ends. */
    static final class Holder {
        public static void main(String[] arguments) {
            new Locks(Path.of(arguments[0])).run("branch", () -> {
                System.out.println("held");
                try {
                    System.in.readAllBytes();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    @Test
    void aLockThatAnotherProcessHoldsIsFreedByItsDeath(@TempDir Path folder) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process holder = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Holder.class.getName(), folder.toString())
                .start();
        try {
            assertThat(holder.inputReader(StandardCharsets.UTF_8).readLine()).isEqualTo("held");
            AtomicBoolean entered = new AtomicBoolean();
            Thread waiter = new Thread(() -> new Locks(folder).run("branch", () -> entered.set(true)));
            waiter.start();
            await().atMost(Duration.ofSeconds(60)).until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
            assertThat(entered).isFalse();

            holder.destroyForcibly();

            await().atMost(Duration.ofSeconds(60)).untilTrue(entered);
        } finally {
            holder.destroyForcibly();
        }
    }
}
