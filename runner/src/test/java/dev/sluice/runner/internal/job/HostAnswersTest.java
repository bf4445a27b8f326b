package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.testing.SmallDisk;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An agent in this process answers just after the disk has filled. */
@Timeout(120)
class HostAnswersTest {
    @TempDir
    Path work;

    @Test
    void theAnswerIsStoredInTheRoomThatWasKeptForIt() throws Exception {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            JobFolder job = answerOnAFullDisk(disk, "Done");

            assertThat(job.answer().read().orElseThrow().text()).isEqualTo("Done");
        }
    }

    @Test
    void anAnswerThatTheDiskRefusesReachesTheNextEngine() throws Exception {
        try (SmallDisk disk = new SmallDisk(work.resolve("disk"))) {
            // Each of these takes six bytes in JSON.
            JobFolder job = answerOnAFullDisk(disk, "a\u0001".repeat(200_000));

            assertThat(job.answer().exists()).isFalse();
            assertThat(new HostAgents(() -> {}).end(job).verdict()).contains(Verdict.DONE);
        }
    }

    private JobFolder answerOnAFullDisk(SmallDisk disk, String text) throws InterruptedException {
        JobFolder job = JobFolder.in(disk.root, new JobId("agent/t-1", 1));
        Assignment assignment = Assignment.builder()
                .stage(Stage.DEVELOP)
                .ticket("T-1")
                .prompt("Work")
                .worktree(work)
                .log(work.resolve("log"))
                .build();
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch ended = new CountDownLatch(1);
        HostAgents agents = new HostAgents(ended::countDown);
        agents.start(
                job,
                call -> {
                    started.await();
                    return Answer.builder().verdict(Verdict.DONE).text(text).build();
                },
                assignment);
        disk.fill();
        started.countDown();
        ended.await();
        agents.close();
        return job;
    }
}
