package dev.sluice.runner.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.runner.internal.log.LogFile;
import dev.sluice.runner.internal.log.LogFiles;
import dev.sluice.runner.internal.log.RawCopy;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What is kept of output that passes the cap. */
@Timeout(120)
class LongOutputTest {
    private static final Duration LONG = Duration.ofSeconds(100);
    private static final long CAP = 33L << 20;

    /** Prints the numbered lines from $1 to $2, of 1,000 bytes each. */
    private static final String LINES = """
            lines() { awk -v from=$1 -v to=$2 'BEGIN { for (n = from; n <= to; n++) printf "{%997d}\\n", n }'; }
            """;

    @TempDir
    Path work;

    private Supervised run;

    @BeforeEach
    void nameTheFolder() {
        run = new Supervised(work.resolve("1"));
    }

    @AfterEach
    void leaveNothingRunning() {
        run.stop();
    }

    @Test
    void theStartTheEndAndTheAnswerAreKeptInWholeLines() throws IOException {
        run.run(shell("lines 1 5000; echo answer; lines 5001 70000").withKeptLines("^answer$"));

        List<String> lines = Files.readAllLines(run.stdout());
        assertThat(Files.size(run.stdout())).isLessThan(CAP);
        assertThat(List.of(lines.get(0), lines.get(lines.size() - 1))).containsExactly(line(1), line(70000));
        assertThat(lines.stream().filter(line -> !line.matches("\\{[ \\d]{997}}")))
                .containsExactly(
                        "[Sluice left out " + (70_000_001 - (lines.size() - 2) * 1000) + " bytes here]", "answer");
    }

    @Test
    void oneEndlessLineOfNulsOnStandardErrorIsCappedToo() throws IOException {
        Exit exit = run.run(shell("{ printf first; head -c 40000000 /dev/zero; echo last; } >&2"));

        assertThat(exit.succeeded()).isTrue();
        assertThat(Files.size(run.stderr())).isLessThan(CAP);
        String kept = Files.readString(run.stderr());
        assertThat(kept.substring(0, 5) + kept.substring(kept.length() - 5)).isEqualTo("firstlast\n");
    }

    @Test
    void aCommandThatNeverStopsPrintingStillMeetsItsDeadline() throws IOException {
        Exit exit = run.run(Invocation.shell("yes", work, Duration.ofSeconds(2)));

        assertThat(exit.cause()).isEqualTo(Exit.Cause.DEADLINE);
        assertThat(Files.size(run.stdout())).isBetween(1L, CAP);
    }

    @Test
    void aFollowerThatKeepsUpSeesEachLineOnceAcrossACut() throws IOException {
        LogFile file = LogFiles.of(run.stdout(), true, KnownSecrets.NONE);
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        RawCopy follower = new RawCopy(seen);
        run.launch(shell("lines 1 30000; until [ -e go ]; do sleep 0.1; done; lines 30001 36000"), () -> {});
        await().atMost(LONG).until(() -> run.tail(1000).endsWith(line(30000)));
        follower.copyNew(file);
        seen.reset();

        Files.createFile(work.resolve("go"));
        run.await();
        follower.copyNew(file);

        assertThat(Files.size(run.stdout())).isLessThan(20_000_000);
        assertThat(seen.size()).isEqualTo(6_000_000);
        assertThat(seen.toString(StandardCharsets.UTF_8).lines().findFirst()).contains(line(30001));
        seen.reset();
        new RawCopy(seen).finish(file);
        assertThat(run.stdout()).hasBinaryContent(seen.toByteArray());
    }

    private static String line(int number) {
        return "{%997d}".formatted(number);
    }

    private Invocation shell(String script) {
        return Invocation.shell(LINES + script, work, LONG);
    }
}
