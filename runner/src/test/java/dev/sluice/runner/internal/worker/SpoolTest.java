package dev.sluice.runner.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.wire.Inquiry.Mark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    private static final KnownSecrets SECRETS =
            new KnownSecrets(() -> List.of(new KnownSecrets.Secret("$KEY", "a-secret-value")));

    @TempDir
    Path folder;

    private Spool open() {
        return new Spool(folder.resolve("stdout"), folder.resolve("spool"), SECRETS);
    }

    private void print(String text) throws IOException {
        Files.writeString(folder.resolve("stdout"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Asks as the engine does, often enough for any of these streams, and returns the bytes that were sent. */
    private long fetch(Spool spool) {
        Path mirror = folder.resolve("mirror");
        long sent = 0;
        for (int report = 0; report < 100; report++) {
            Optional<Spool.News> news =
                    spool.after(Mark.in(mirror, mirror.toFile().length()), 1 << 18);
            news.ifPresent(found -> Disk.writeAt(mirror, found.offset(), found.bytes()));
            sent += news.map(found -> found.bytes().length).orElse(0);
        }
        return sent;
    }

    @Test
    void aSecretThatIsPrintedInTwoPartsIsSentInNone() throws IOException {
        Spool spool = open();
        print("one\nthe key is a-secret");
        fetch(spool);
        assertThat(folder.resolve("mirror")).hasContent("one");

        print("-value\n");
        fetch(spool);

        assertThat(folder.resolve("mirror")).hasContent("one\nthe key is $KEY");
    }

    @Test
    void aRestartedWorkerSendsOnlyWhatIsNew() throws IOException {
        print("a line that is long enough\n".repeat(250_000));
        fetch(open());
        print("new\n");

        assertThat(fetch(open())).isEqualTo(4);
        assertThat(folder.resolve("mirror")).hasSameBinaryContentAs(folder.resolve("stdout"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theEnginesCopyShrinksWithAStreamThatWasCutDown(boolean restarts) throws IOException {
        Spool spool = open();
        print("a line that is long enough\n".repeat(400_000));
        fetch(spool);

        Files.writeString(folder.resolve("stdout"), "start\n[Sluice left out 10800000 bytes here]\nend\n");
        fetch(restarts ? open() : spool);

        assertThat(folder.resolve("mirror")).hasSameBinaryContentAs(folder.resolve("stdout"));
    }
}
