package dev.sluice.runner.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Exit.Cause;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SupervisedTest {
    private static final Duration LONG = Duration.ofSeconds(100);

    /** A child, an orphan in a session of its own, and an orphan with no environment. */
    private static final String FAMILY = """
            sleep 90 & echo $! >>pids
            (perl -MPOSIX -e 'setsid; exec "sleep", 90' & echo $! >>pids)
            (env -i sleep 90 & echo $! >>pids)
            echo $$ >>pids
            touch ready
            """;

    @TempDir
    Path work;

    private Supervised run;

    @BeforeEach
    void nameTheFolder() {
        run = new Supervised(work.resolve("it's a job"));
    }

    @AfterEach
    void leaveNothingRunning() {
        run.stop();
    }

    @Test
    void givesTheCommandItsInputAndKeepsItsOutputAndStatus() throws Exception {
        Files.createDirectories(run.stdin().getParent());
        Files.writeString(run.stdin(), "héllo");
        CountDownLatch ended = new CountDownLatch(1);

        run.launch(
                shell("cat; echo \"$WORD\" >&2; exit 3").withEnvironment(List.of(), Map.of("WORD", "a $b 'c'")),
                ended::countDown);

        ended.await();
        assertThat(run.exit()).contains(new Exit(Cause.EXITED, 3));
        assertThat(run.tail(100)).isEqualTo("héllo\na $b 'c'");
    }

    @Test
    void manyLaunchesAtOnceRunTheCommandOnce() {
        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> run.launch(shell("echo ran >>count"), () -> {}), task -> new Thread(task).start()))
                .limit(6)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(run.run(shell("echo ran >>count")).succeeded()).isTrue();
        assertThat(work.resolve("count")).hasContent("ran");
    }

    @Test
    void theDeadlineEndsTheWholeTreeEvenIfItIgnoresTheRequest() throws IOException {
        Exit exit = run.run(Invocation.shell("trap '' TERM\n" + FAMILY + "sleep 90", work, Duration.ofSeconds(2)));

        assertThat(exit.cause()).isEqualTo(Cause.DEADLINE);
        assertFamilyIsGone();
    }

    @Test
    void theDeadlineHoldsWithNoRunnerAliveAndWithPerlInPlaceOfSetsid() throws Exception {
        Path path = Files.createDirectory(work.resolve("bin"));
        for (String tool : List.of(
                "awk",
                "dd",
                "env",
                "ln",
                "mkfifo",
                "mv",
                "perl",
                "ps",
                "readlink",
                "rm",
                "sleep",
                "tee",
                "touch",
                "tr",
                "wc")) {
            Files.createSymbolicLink(
                    path.resolve(tool), ProcessEnvironment.findProgram(tool).orElseThrow());
        }
        ProcessBuilder runner = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        DyingRunner.class.getName(),
                        run.stdin().getParent().toString(),
                        work.toString())
                .redirectErrorStream(true);
        runner.environment()
                .putAll(Map.of("PATH", path.toString(), "CLASSPATH", System.getProperty("java.class.path")));

        // The pipe closes with the runner, since the job holds no end of it.
        assertThat(runner.start().getInputStream()).isEmpty();

        assertThat(run.await().cause()).isEqualTo(Cause.DEADLINE);
        assertFamilyIsGone();
    }

    static final class DyingRunner {
        private DyingRunner() {}

        public static void main(String[] args) {
            new Supervised(Path.of(args[0]))
                    .launch(Invocation.shell(FAMILY + "sleep 90", Path.of(args[1]), Duration.ofSeconds(2)), () -> {});
            Runtime.getRuntime().halt(9);
        }
    }

    @Test
    void whatACommandLeavesRunningIsEndedBeforeItsResultAppears() throws IOException {
        assertThat(run.run(shell(FAMILY)).succeeded()).isTrue();
        assertFamilyIsGone();
    }

    @Test
    void stoppingEndsTheWholeTree() throws IOException {
        launchFamily();
        assertThat(run.exit()).isEmpty();

        run.stop();

        assertThat(run.exit().orElseThrow().cause()).isEqualTo(Cause.STOPPED);
        assertFamilyIsGone();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "trap '' TERM"})
    void aShellIsEndedBeforeItsChildSoItNeverGoesOnToItsNextCommand(String trap) {
        Disk.write(work.resolve("nest.sh"), trap + """

                if [ "$1" -lt 100 ]; then sh nest.sh $(($1 + 1)); else touch ready; sleep 90; fi
                echo "$1 went on"
                """);
        run.launch(shell("sh nest.sh 1"), () -> {});
        await().atMost(LONG).until(() -> Files.exists(work.resolve("ready")));

        run.stop();

        assertThat(run.tail(1000)).isEmpty();
    }

    @Test
    void aCommandIsAskedToEndOnlyOnceSoItsTidyingUpIsNotCutShort() {
        run.launch(shell("trap 'echo asked >>count' TERM; touch ready; while :; do sleep 1; done"), () -> {});
        await().atMost(LONG).until(() -> Files.exists(work.resolve("ready")));

        run.stop();

        assertThat(work.resolve("count")).hasContent("asked");
    }

    @Test
    void aKilledSupervisorHasVanishedAndItsTreeIsStillEnded() throws IOException {
        launchFamily();
        String claim =
                Files.readSymbolicLink(run.stdin().resolveSibling("claim")).toString();
        ProcessHandle.of(Long.parseLong(claim.substring(0, claim.indexOf(' '))))
                .orElseThrow()
                .destroyForcibly();

        assertThat(run.await().cause()).isEqualTo(Cause.VANISHED);
        assertFamilyIsGone();
    }

    @Test
    void aProcessThatReusesTheSupervisorsIdIsNeitherTrustedNorHarmed() throws Exception {
        run.run(shell("true"));
        Process stranger = new ProcessBuilder("perl", "-MPOSIX", "-e", "setsid; sleep 90").start();
        try {
            Path claim = run.stdin().resolveSibling("claim");
            Files.delete(claim);
            Files.delete(claim.resolveSibling("result"));
            Files.createSymbolicLink(claim, Path.of(stranger.pid() + " " + UUID.randomUUID()));
            Files.writeString(claim.resolveSibling("group"), stranger.pid() + "\n");

            assertThat(run.await().cause()).isEqualTo(Cause.VANISHED);
            assertThat(isRunning(stranger.pid())).isTrue();
        } finally {
            stranger.destroyForcibly();
        }
    }

    @Test
    void aSupervisorThatNobodyReapedHasVanished() throws Exception {
        String token = UUID.randomUUID().toString();
        Process parent = new ProcessBuilder(
                        "perl", "-e", "$| = 1; $child = fork or exit; print \"$child\\n\"; sleep 90", token)
                .start();
        try {
            long zombie =
                    Long.parseLong(parent.inputReader(StandardCharsets.UTF_8).readLine());
            Files.createDirectories(run.stdin().getParent());
            Files.createSymbolicLink(run.stdin().resolveSibling("claim"), Path.of(zombie + " " + token));

            await().atMost(LONG).until(() -> run.exit().isPresent());

            assertThat(ProcessHandle.of(zombie)).isPresent();
            assertThat(run.exit().orElseThrow().cause()).isEqualTo(Cause.VANISHED);
        } finally {
            parent.destroyForcibly();
        }
    }

    @Test
    void aCommandStoppedBeforeItsLaunchNeverRuns() throws IOException {
        Files.createDirectories(run.stdin().getParent());
        run.stop();

        assertThat(run.run(shell("touch ran")).cause()).isEqualTo(Cause.STOPPED);
        assertThat(work.resolve("ran")).doesNotExist();
    }

    @Test
    void aCommandThatSignalsItsOwnGroupLeavesTheSupervisorStanding() {
        assertThat(run.run(shell("kill -s TERM -- -$$"))).isEqualTo(new Exit(Cause.EXITED, 143));
    }

    @Test
    void aMissingProgramIsToldFromOneThatExits127() throws IOException {
        Path notExecutable = Files.writeString(work.resolve("plain"), "#!/bin/sh\n");

        assertThat(run.run(Invocation.of(List.of("no-such-program"), work, LONG))
                        .cause())
                .isEqualTo(Cause.MISSING);
        assertThat(new Supervised(work.resolve("2"))
                        .run(Invocation.of(List.of(notExecutable.toString()), work, LONG))
                        .cause())
                .isEqualTo(Cause.MISSING);
        assertThat(new Supervised(work.resolve("3")).run(shell("exit 127"))).isEqualTo(new Exit(Cause.EXITED, 127));
    }

    @Test
    void aCommandThatHangsAfterItsLastWordsIsEndedAfterTheGrace() {
        Invocation.LastWords words = new Invocation.LastWords("^good(bye|night)$", Duration.ofSeconds(1));

        assertThat(run.run(shell("echo goodbye; sleep 90").withLastWords(Optional.of(words)))
                        .cause())
                .isEqualTo(Cause.LINGERED);
    }

    @Test
    void aCommandThatFallsSilentIsEndedWithItsTree() throws IOException {
        Exit exit =
                run.run(shell(FAMILY + "echo hello; sleep 90").withStallTimeout(Optional.of(Duration.ofSeconds(1))));

        assertThat(exit.cause()).isEqualTo(Cause.STALLED);
        assertFamilyIsGone();
    }

    @Test
    void aByteOnEitherStreamShowsThatACommandIsAtWork() {
        Invocation command =
                shell("for to in 1 2; do for n in 1 2 3 4 5 6 7 8; do printf . >&$to; sleep 0.5; done; done");

        assertThat(run.run(command.withStallTimeout(Optional.of(Duration.ofSeconds(2))))
                        .succeeded())
                .isTrue();
    }

    @Test
    void silenceIsNoStallWhileTheLastLineSaysThatTheCommandIsBusy() {
        Exit exit = run.run(shell("echo testing; sleep 4; echo tested; sleep 90")
                .withStallTimeout(Optional.of(Duration.ofSeconds(1)))
                .withBusyWords(Optional.of("^testing")));

        assertThat(exit.cause()).isEqualTo(Cause.STALLED);
        assertThat(run.tail(100)).endsWith("tested");
    }

    @Test
    void aProcessThatEscapesWithTheOutputOpenDoesNotKeepTheResultBack() throws IOException {
        try {
            Exit exit = run.run(shell("""
                    (env -i perl -MPOSIX -e 'setsid; open F, ">escaped"; close F; sleep 900' & echo $! >pid)
                    until [ -e escaped ]; do sleep 0.1; done
                    echo goodbye
                    """));

            assertThat(exit.succeeded()).isTrue();
            assertThat(run.tail(100)).isEqualTo("goodbye");
        } finally {
            ProcessHandle.of(
                            Long.parseLong(Files.readString(work.resolve("pid")).strip()))
                    .ifPresent(ProcessHandle::destroy);
        }
    }

    @Test
    void onlyTheFollowingCommandSeesTheRunnersEnvironmentAndDirectory() throws IOException {
        // The build sets these two for the tests.
        String secret = Objects.requireNonNull(System.getenv("TEST_WITHHELD"), "set by the runner's pom.xml");
        Path seen = work.resolve("seen");
        String follower = "{ cat \"$1\"; pwd -P; echo \"$TEST_WITHHELD\"; } >\"$0.part\"; mv \"$0.part\" \"$0\"";

        run.run(shell("env")
                .withEnvironment(List.of("TEST_PASSED"), Map.of())
                .followedBy(List.of(
                        "sh",
                        "-c",
                        follower,
                        seen.toString(),
                        run.stdin().resolveSibling("result").toString())));

        await().atMost(LONG).until(() -> Files.exists(seen));
        assertThat(Files.readAllLines(seen))
                .containsExactly("exited 0", Path.of("").toRealPath().toString(), secret);
        assertThat(run.tail(100_000)).contains("TEST_PASSED=", "PATH=");
        try (Stream<Path> files = Files.list(run.stdin().getParent())) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(secret));
        }
    }

    private Invocation shell(String script) {
        return Invocation.shell(script, work, LONG);
    }

    private void launchFamily() {
        // The system reports only the start of a long command line.
        run.launch(shell(FAMILY + "sleep 90 # " + "long ".repeat(2000)), () -> {});
        await().atMost(LONG).until(() -> Files.exists(work.resolve("ready")));
    }

    private void assertFamilyIsGone() throws IOException {
        assertThat(Files.readAllLines(work.resolve("pids")))
                .hasSize(4)
                .noneMatch(pid -> isRunning(Long.parseLong(pid)));
    }

    /** A zombie has no command. */
    private static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }
}
