package dev.sluice.runner.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsCommandTest {
    private static final String ERROR = "Error: the schema is missing (the agent exited with status 1)";

    @Test
    void theErrorComesBeforeTheNoiseAndAQuestionIsWhole(@TempDir Path folder) throws IOException {
        Shop shop = new Shop(folder);
        Files.writeString(shop.agent, """
                #!/bin/sh
                if [ "$SLUICE_TICKET" = T-2 ]; then
                  tried=$(for n in $(seq 25); do printf 'I tried way %s, at some length.\\\\n' $n; done)
                  printf '{"verdict": "needs_human", "text": "%sWhich way?"}' "$tried" >"$SLUICE_ANSWER"
                  exit
                fi
                for n in $(seq 200); do printf '\\033[32mstep %s\\033[0m 1%%\\rstep %s is done\\n' $n $n; done
                printf '\\033[31mError: the schema is missing\\033[0m\\r\\n' >&2
                exit 1
                """);
        shop.configure("hooks: {beforeRun: echo installed}");
        shop.sluice("add", "Fail").ok();
        shop.sluice("add", "Ask").ok();
        shop.sluice("run", "--until-idle").ok();

        assertThat(shop.sluice("logs", "T-1", "--job", "1", "-f").ok())
                .containsSubsequence(
                        "== job 1: develop",
                        "\nFailed: " + ERROR + "\n\n-- beforeRun hook\ninstalled\n-- Output\nstep 1 is done\n",
                        "step 200 is done\n-- Standard error\nError: the schema is missing\n")
                .doesNotContain("1%", "u001b", "u000d");
        assertThat(shop.sluice("explain", "T-1").ok()).contains(ERROR).doesNotContain("u001b", "u000d");
        assertThat(shop.sluice("logs", "T-1", "--raw").out())
                .startsWith("installed\n\\u001b[32mstep 1\\u001b[0m 1%\\u000dstep 1 is done\n");
        assertThat(shop.sluice("logs", "T-2").ok())
                .contains("Answer: needs human\nI tried way 1,", "way 25, at some length.\nWhich way?\n");
        assertThat(shop.sluice("logs", "T-1", "--job", "9").err()).contains("T-1 has no job 9. Its latest is job 1.");
    }

    @Test
    void followingShowsARunningJobAndThenTheNextWithEachLineOnce(@TempDir Path folder) throws IOException {
        Shop shop = new Shop(folder);
        shop.configure();
        shop.sluice("add", "Add a basket").ok();
        shop.hold();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        CompletableFuture<Outcome> run = shop.start(new ByteArrayOutputStream(), "run", "--until-idle");
        CompletableFuture<Outcome> following;
        try {
            shop.awaitCall("T-1 develop");
            following = shop.start(printed, "logs", "T-1", "-f");
            await().atMost(Shop.PATIENCE)
                    .until(() -> printed.toString(StandardCharsets.UTF_8).contains("working on develop"));
            assertThat(following).isNotDone();
        } finally {
            shop.release();
        }

        assertThat(run).succeedsWithin(Shop.PATIENCE);
        assertThat(following).succeedsWithin(Shop.PATIENCE);
        assertThat(following.join().ok())
                .containsSubsequence("job 1: develop", "Answer: done", "job 2: review", "Answer: pass")
                .containsOnlyOnce("working on develop")
                .containsOnlyOnce("working on review");
    }
}
