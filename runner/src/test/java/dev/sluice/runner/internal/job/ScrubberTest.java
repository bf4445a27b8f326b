package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScrubberTest {
    private static final String SECRET = "made-up-token-0123456789";

    @Test
    void anAnswerFarPastItsLimitIsCutRatherThanSearched(@TempDir Path job) throws IOException {
        Path answer = Files.createDirectory(job.resolve("out")).resolve("answer.json");
        Files.writeString(answer, SECRET + " ".repeat(5 << 20));

        assertThat(Scrubber.scrub(job, new KnownSecrets(() -> List.of(new KnownSecrets.Secret("$TOKEN", SECRET)))))
                .isTrue();

        assertThat(Files.size(answer)).isBetween((1L << 20) + 1, 3L << 20);
        assertThat(Files.readString(answer).strip()).startsWith("$TOKEN");
    }
}
