package dev.sluice.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Sluice;
import dev.sluice.port.Board;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.testing.MemoryBoard;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.TestRepository;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ReloadFaultsTest {
    private final MemoryBoard board = new MemoryBoard();

    @TempDir
    Path folder;

    private TestRepository repository;
    private Sluice sluice;

    @BeforeEach
    void build() {
        repository = TestRepository.checkedOut(folder.resolve("shop"));
        sluice = settings(board, 1).build();
    }

    @AfterEach
    void close() {
        sluice.close();
    }

    @Test
    void anEngineThatFailsAfterItsTrialGivesWayToTheOldSettings() {
        assertThat(sluice.reload(settings(board, 2))).as("before the start").isFalse();
        sluice.start();
        Board fickle = afterTheTrial(() -> {
            throw ServiceException.rejected("the team was deleted");
        });

        assertThatThrownBy(() -> sluice.reload(settings(fickle, 2))).hasMessageContaining("the team was deleted");

        assertThat(sluice.engineFault()).isEmpty();
        assertThat(sluice.projects().get(0).slots()).isEqualTo(1);
        assertThat(sluice.reload(settings(board, 3))).isTrue();
        assertThat(sluice.projects().get(0).slots()).isEqualTo(3);
    }

    @Test
    void aStopDuringAReloadStopsAndFreesTheFolder() {
        sluice.start();
        CountDownLatch stopAsked = new CountDownLatch(1);
        CompletableFuture<Void> underWay = new CompletableFuture<>();
        Board slow = afterTheTrial(() -> {
            underWay.complete(null);
            stopAsked.await();
            return board.columns();
        });
        CompletableFuture<Boolean> reloaded = CompletableFuture.supplyAsync(() -> sluice.reload(settings(slow, 2)));
        underWay.join();

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(sluice::stop, work -> new Thread(work).start());
        assertThat(reloaded.join()).isFalse();
        stopAsked.countDown();
        stopped.join();

        sluice.await();
        try (Sluice next = settings(board, 1).build()) {
            assertThat(next.runUntilIdle()).isEmpty();
        }
    }

    /** A board whose columns are as they should be only the first time that they are asked for. */
    private Board afterTheTrial(Callable<Object> later) {
        AtomicInteger asked = new AtomicInteger();
        return (Board) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Board.class},
                (proxy, method, arguments) -> method.getName().equals("columns") && asked.getAndIncrement() > 0
                        ? later.call()
                        : method.invoke(board, arguments));
    }

    private Sluice.Builder settings(Board with, int slots) {
        return Sluice.builder()
                .state(folder.resolve("state"))
                .project(Project.builder()
                        .name("shop")
                        .repo(repository.url())
                        .agent(new Puppet())
                        .board(with)
                        .slots(slots)
                        .build());
    }
}
