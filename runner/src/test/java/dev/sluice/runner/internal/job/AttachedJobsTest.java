package dev.sluice.runner.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Confiners;
import dev.sluice.workflow.JobResult;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A ticket's files reach a command and an agent in the host's process. */
class AttachedJobsTest extends JobsFixture {
    @Test
    void aCommandInTheSandboxReadsThemButCannotChangeThemAndNoneIsCommitted() {
        Confiners.require();
        project.sandbox(Sandbox.builder().addWrite(root).build());
        agent("""
                touch cart.txt; cd "$SLUICE_ATTACHMENTS"
                cat ./* >"$T/read"; ls "$PWD"/* >"$T/paths"
                touch 02-prices.csv planted 2>"$T/refused"
                answer done
                """);
        JobRequest request = withFiles();

        JobResult result = run(request);

        assertThat(lines("read")).containsExactly("tea,3");
        assertThat(lines("refused")).hasSize(2).allMatch(line -> line.contains("Read-only"));
        assertThat(prompt())
                .contains(lines("paths").get(0) + " is \"prices.csv\", linked as \"https://files.example/2\"")
                .contains("\"demo.mov\", linked as \"https://files.example/1\", because it is over 10 MB");
        assertThat(publishedFiles(result)).containsExactly("README.md", "cart.txt");
        assertThat(jobFolder(request).resolve("attachments")).doesNotExist();
    }

    @Test
    void aCommandCanListThemWhenThereAreNone() {
        agent("ls -A \"$SLUICE_ATTACHMENTS\" >\"$T/paths\" && answer done");

        assertThat(answer(run(Stage.DEVELOP)).verdict()).contains(Verdict.DONE);
        assertThat(lines("paths")).isEmpty();
    }

    @Test
    void anAgentInTheHostGetsTheirPaths() {
        project.agent(assignment -> Answer.builder()
                .verdict(Verdict.DONE)
                .text(assignment.attachments().stream()
                        .map(file -> Disk.read(file).orElseThrow())
                        .toList()
                        .toString())
                .build());

        assertThat(answer(run(withFiles())).text()).isEqualTo("[tea,3]");
    }

    private JobRequest withFiles() {
        Attachment film = new Attachment("demo.mov", "https://files.example/1");
        Attachment prices = new Attachment("prices.csv", "https://files.example/2");
        return new JobRequest(
                BRANCH,
                order(Stage.DEVELOP).build(),
                Set.of(),
                List.of(),
                Map.of(),
                OptionalDouble.empty(),
                OptionalLong.empty(),
                Background.builder().addAttachments(film, prices).build(),
                List.of(
                        new Download.LeftOut(film, "it is over 10 MB"),
                        new Download.Fetched(prices, ByteBuffer.wrap("tea,3".getBytes(UTF_8)))));
    }
}
