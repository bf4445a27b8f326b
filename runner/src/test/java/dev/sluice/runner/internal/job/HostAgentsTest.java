package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HostAgentsTest extends JobsFixture {
    private final CountDownLatch interrupted = new CountDownLatch(1);
    private final CountDownLatch working = new CountDownLatch(1);

    @Test
    void anAgentInTheHostWorksOnItsOwnThreadAndItsAnswerSurvivesARestart() throws InterruptedException {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        project.agent(assignment -> {
            threads.add(Thread.currentThread());
            Files.writeString(assignment.worktree().resolve("cart.txt"), assignment.prompt());
            return Answer.of(Verdict.DONE);
        });
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        endings.acquire();

        JobResult result = run(request);

        assertThat(answer(result).verdict()).contains(Verdict.DONE);
        assertThat(threads).hasSize(1).doesNotContain(Thread.currentThread());
        publishedFiles(result);
        assertThat(repository.show(BRANCH, "cart.txt")).contains("Add a cart");
    }

    @Test
    void anAgentThatWritesNoLogCountsAsLaunched() {
        project.agent(this::workForEver);
        JobRequest request = request(order(Stage.DEVELOP));

        open().start(request, () -> true);

        assertThat(jobs.wasLaunched(request.id())).isTrue();
    }

    @Test
    void everyPartOfAnAnswerIsStored() {
        Answer limited = Answer.builder()
                .failure(Failure.RATE_LIMIT)
                .text("é")
                .addFindings(new Finding("a", "b", true))
                .lane(Lane.RISKY)
                .resetsAt(Instant.parse("2026-03-01T10:00:00Z"))
                .addDeniedTools("Bash")
                .tokens(1)
                .costUsd(0.1)
                .build();
        project.agent(assignment -> limited);
        JobRequest request = request(order(Stage.REVIEW));
        run(request);

        assertThat(answer(open().collect(request.id()))).isEqualTo(limited);
    }

    @Test
    void whateverItThrowsOrGetsWrongIsAFailure() {
        project.agent(assignment -> switch (assignment.stage()) {
            case PLAN -> throw new IOException("no model");
            case DEVELOP -> throw new AssertionError("broken");
            default -> Answer.builder().verdict(Verdict.PASS).tokens(9).build();
        });

        assertThat(answer(run(Stage.PLAN)))
                .isEqualTo(Answer.failed(Failure.AGENT_ERROR, "the agent threw java.io.IOException: no model"));
        assertThat(answer(run(Stage.DEVELOP)).failure()).contains(Failure.AGENT_ERROR);
        Answer wrongVerdict = answer(run(Stage.PREVALIDATE));
        assertThat(wrongVerdict.failure()).contains(Failure.SCHEMA_INVALID);
        assertThat(wrongVerdict.tokens()).isEqualTo(9);
    }

    @Test
    void itIsInterruptedAtTheDeadline() {
        project.agent(this::workForEver).agentTimeout(Duration.ofMillis(100));

        assertThat(answer(run(Stage.DEVELOP)).failure()).contains(Failure.TIMEOUT);
        assertThat(interrupted.getCount()).isZero();
    }

    @Test
    void closingInterruptsItAndTheNextRunnerFindsTheJobLost() throws InterruptedException {
        project.agent(this::workForEver);
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        working.await();
        assertThat(jobs.hasEnded(request.id())).isFalse();

        jobs.close();

        assertThat(interrupted.getCount()).isZero();
        assertThat(answer(run(request)).failure()).contains(Failure.LOST);
    }

    @Test
    void aJobWhoseProcessDiedIsLostAndNotCalledAgain() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        project.agent(assignment -> Answer.builder()
                .verdict(Verdict.DONE)
                .tokens(calls.incrementAndGet())
                .build());
        JobRequest request = request(order(Stage.DEVELOP));
        open().start(request, () -> true);
        endings.acquire();
        Files.delete(jobFolder(request).resolve("4-answer.json"));

        assertThat(answer(run(request)).failure()).contains(Failure.LOST);
        assertThat(calls).hasValue(1);
    }

    private Answer workForEver(Assignment assignment) {
        working.countDown();
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            interrupted.countDown();
        }
        return Answer.of(assignment.stage().verdicts().get(0));
    }
}
