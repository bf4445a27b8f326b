package dev.sluice.runner.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.internal.git.BranchState;
import dev.sluice.runner.internal.job.Download;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Spend;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** An engine and a worker may be of different builds, so whatever changes these lines must raise {@link Inquiry#PROTOCOL}. */
class WireFormatTest {
    private static final Path PINNED = Path.of("src/test/resources/wire/protocol-" + Inquiry.PROTOCOL + ".txt");
    private static final UUID TOKEN = new UUID(1, 1);
    private static final UUID ENGINE = new UUID(2, 2);
    private static final String BASE = "a".repeat(40);
    private static final String HEAD = "b".repeat(40);
    private static final JobId JOB = new JobId("agent/t-1", 3);
    private static final WorkerReport.Worktree WORKTREE = new WorkerReport.Worktree("shop", JOB.branch());

    private static final List<Object> MESSAGES = List.of(
            new Inquiry(Inquiry.PROTOCOL, ENGINE, Map.of(TOKEN, Map.of("stdout", new Inquiry.Mark(5, 77)))),
            new WorkerReport(
                    4,
                    1,
                    true,
                    Set.of("shop"),
                    List.of(new WorkerReport.Held(
                            TOKEN,
                            "shop",
                            JOB,
                            WorkerReport.Phase.ENDED,
                            900,
                            new Spend(700, 1.5),
                            Optional.of("no room"))),
                    List.of(WORKTREE),
                    List.of(new WorkerReport.Output(TOKEN, "stdout", 5, new byte[] {'o', 'k'}))),
            new WorkerStep.Claim(TOKEN, ENGINE, "shop", JOB, "T-1", "main", List.of(BASE)),
            new WorkerStep.SetUp(TOKEN),
            new WorkerStep.Attend(TOKEN),
            new WorkerStep.Stop(TOKEN),
            new WorkerStep.Release(TOKEN, true),
            new WorkerStep.DropWorktree(TOKEN, WORKTREE),
            new WorkerStep.Preflight(TOKEN, "shop"),
            new WorkerStep.Diagnose(TOKEN, "shop"),
            new StepReply.Done(),
            new StepReply.Holding(List.of(BASE)),
            new StepReply.Findings(List.of(Diagnosis.of("shop", "agent", Diagnosis.Level.WARNING, "it is old"))),
            new StepReply.Refused("it is full"),
            new StepReply.Failed(ServiceException.Kind.UNAVAILABLE, "no room"),
            order(),
            new JobEnding(
                    Answer.builder()
                            .verdict(Verdict.DONE)
                            .text("Added.")
                            .tokens(700)
                            .costUsd(1.5)
                            .build(),
                    Optional.of(HEAD),
                    List.of("cart.txt"),
                    List.of("a socket"),
                    List.of("made-up-key")));

    private static WorkOrder order() {
        Attachment trace = new Attachment("trace.txt", "https://board.example/1");
        return new WorkOrder(
                new JobRequest(
                        JOB.branch(),
                        JobOrder.builder()
                                .number(JOB.number())
                                .stage(Stage.DEVELOP)
                                .brief(new Brief("T-1", "Add a cart", "With a total."))
                                .build(),
                        Set.of(BASE),
                        List.of("Rename it."),
                        Map.of("build", "it failed"),
                        OptionalDouble.of(2.5),
                        OptionalLong.of(9000),
                        Background.builder().addAttachments(trace).build(),
                        List.of(
                                new Download.Fetched(trace, ByteBuffer.wrap(new byte[] {'o', 'k'})),
                                new Download.LeftOut(trace, "it is too large"))),
                new BranchState(
                        "main",
                        BASE,
                        HEAD,
                        BASE,
                        List.of(HEAD),
                        Optional.of(HEAD),
                        Optional.of(HEAD),
                        Optional.of(HEAD),
                        Set.of("lfs")),
                List.of("AGENTS.md"),
                500);
    }

    @Test
    void everyMessageIsWrittenAndReadAsThisProtocolHasIt() throws IOException {
        List<String> pinned = Files.readAllLines(PINNED);

        assertThat(MESSAGES.stream().map(Json::write)).containsExactlyElementsOf(pinned);
        for (int i = 0; i < pinned.size(); i++) {
            assertThat(Json.write(Json.read(pinned.get(i), MESSAGES.get(i).getClass())))
                    .isEqualTo(pinned.get(i));
        }
    }

    @Test
    void everyStepAndReplyIsPinned() {
        assertThat(MESSAGES.stream().<Class<?>>map(Object::getClass))
                .contains(WorkerStep.class.getPermittedSubclasses())
                .contains(StepReply.class.getPermittedSubclasses());
    }
}
