package dev.sluice.runner.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.SmallDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FullDiskTest {
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final String UNTIL_ROOM = "until [ -e room ]; do sleep 0.1; done; ";

    @TempDir
    Path work;

    @Test
    void aCommandsResultIsWrittenThoughTheDiskHasFilled() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Supervised run = launchAndFill(disk, "true");

            assertThat(run.await()).isEqualTo(new Exit(Exit.Cause.EXITED, 0));
        }
    }

    @Test
    void aFailureOnAFullDiskIsNotHeldAgainstTheCommand() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Exit exit = launchAndFill(disk, "exit 3").await();

            assertThat(exit).isEqualTo(new Exit(Exit.Cause.DISK_FULL, 3));
            assertThat(exit.wasCutShort()).isTrue();
        }
    }

    @Test
    void norIsAFailureThatComesOnceThereIsRoomAgain() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Supervised run = launchAndFill(disk, UNTIL_ROOM + "exit 3");

            makeRoomOnceNoticed(disk, run);

            assertThat(run.await()).isEqualTo(new Exit(Exit.Cause.DISK_FULL, 3));
        }
    }

    /** Only the output lies on the full disk, which stands for a disk that has room whenever the supervisor looks. */
    @Test
    void refusedOutputIsEnoughToShowThatTheDiskWasFull() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Supervised run = new Supervised(Files.createDirectory(work.resolve("job")));
            Files.createSymbolicLink(run.stderr(), disk.root.resolve("stderr"));
            disk.fill();
            run.launch(Invocation.shell("echo 'I/O error' >&2; exit 3", work, LONG), () -> {});

            makeRoomOnceNoticed(disk, run);

            assertThat(run.await()).isEqualTo(new Exit(Exit.Cause.DISK_FULL, 3));
        }
    }

    @Test
    void aCommandThatGetsOverAFullDiskSucceeds() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Supervised run = launchAndFill(disk, UNTIL_ROOM + "echo 'No space left on device'");

            makeRoomOnceNoticed(disk, run);

            assertThat(run.await().succeeded()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2>&1"})
    void aCommandThatFillsAnotherDiskAndCleansUpIsTakenAtItsWord(String redirection) throws IOException {
        try (SmallDisk other = new SmallDisk(work.resolve("disk"))) {
            String partial = Invocation.quote(other.root.resolve("partial").toString());
            String script = "LC_ALL=C cat /dev/zero %s >%s; rm %2$s; exit 3".formatted(redirection, partial);

            assertThat(new Supervised(work.resolve("job")).run(Invocation.shell(script, work, LONG)))
                    .isEqualTo(new Exit(Exit.Cause.DISK_FULL, 3));
        }
    }

    @Test
    void aFullDiskThatWasOnlyMentionedLongBeforeExcusesNothing() {
        Invocation command = Invocation.shell("echo 'No space left on device'; seq 100; exit 3", work, LONG);

        assertThat(new Supervised(work.resolve("job")).run(command)).isEqualTo(new Exit(Exit.Cause.EXITED, 3));
    }

    @Test
    void outputThatTheDiskRefusedIsWrittenBeforeTheResult() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Supervised run = launchAndFill(disk, "seq 5000; echo oops >&2");
            await().atMost(LONG).until(() -> Files.isSymbolicLink(run.stdout().resolveSibling("ending")));
            await().atMost(LONG).until(() -> !Files.exists(run.stdout().resolveSibling("stdout.pipe")));
            assertThat(run.exit()).isEmpty();

            disk.makeRoom();

            assertThat(run.await().succeeded()).isTrue();
            assertThat(Files.readAllLines(run.stdout()))
                    .isEqualTo(IntStream.rangeClosed(1, 5000)
                            .mapToObj(Integer::toString)
                            .toList());
            assertThat(run.stderr()).hasContent("oops");
        }
    }

    @Test
    void outputThatFillsTheDiskItselfIsCutDownToFit() throws IOException {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            Supervised run = new Supervised(disk.root.resolve("job"));

            assertThat(run.run(Invocation.shell("yes | head -c 20000000; echo last", work, LONG))
                            .succeeded())
                    .isTrue();
            assertThat(run.tail(100)).endsWith("y\nlast");
        }
    }

    private void makeRoomOnceNoticed(SmallDisk disk, Supervised run) throws IOException {
        try {
            await().atMost(LONG).until(() -> Files.isSymbolicLink(run.stdout().resolveSibling("was-full")));
        } finally {
            disk.makeRoom();
            Files.createFile(work.resolve("room"));
        }
    }

    /** The script runs once the disk is full. */
    private Supervised launchAndFill(SmallDisk disk, String script) throws IOException {
        Supervised run = new Supervised(disk.root.resolve("job"));
        run.launch(
                Invocation.shell("touch ready; until [ -e go ]; do sleep 0.1; done; " + script, work, LONG), () -> {});
        await().atMost(LONG).until(() -> Files.exists(work.resolve("ready")));
        disk.fill();
        Files.createFile(work.resolve("go"));
        return run;
    }
}
