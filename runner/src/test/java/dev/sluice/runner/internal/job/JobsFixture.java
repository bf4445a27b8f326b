package dev.sluice.runner.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.port.Answer;
import dev.sluice.port.Background;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real repository and its jobs, with shell scripts for agents. Scripts leave their traces in {@code $T}. */
@Timeout(180)
abstract class JobsFixture {
    static final String BRANCH = "agent/t-1";
    static final Duration PATIENCE = Duration.ofSeconds(90);

    @TempDir
    Path root;

    TestRepository repository;
    Project.Builder project;
    Clone clone;
    Jobs jobs;
    final Semaphore endings = new Semaphore(0);
    private int lastNumber;

    @BeforeEach
    void makeRepository() {
        repository = TestRepository.bare(root.resolve("shop.git"));
        project = Project.builder()
                .sandbox(Sandbox.disabled())
                .name("shop")
                .repo(repository.url())
                .workflow(WorkflowType.LIFECYCLE);
        agent("answer done");
    }

    @AfterEach
    void leaveNothingRunning() {
        if (jobs != null) {
            jobs.stop(new JobId(BRANCH, lastNumber));
            jobs.close();
        }
    }

    /** Stands for a restart, after which nothing is remembered but what is on disk. */
    Jobs open() {
        return open(List.of());
    }

    Jobs open(List<String> afterJob) {
        Project built = project.build();
        Path folder = projectFolder();
        clone = new Clone(
                folder,
                built.repo(),
                built.base(),
                built.protectedPaths(),
                Optional::empty,
                ProjectSecrets.of(List.of(built), root, System.getenv()));
        jobs = runner(built, folder, afterJob);
        return jobs;
    }

    Jobs runner(Project built, Path folder, List<String> afterJob) {
        return new LocalJobs(
                built,
                folder,
                clone,
                Confiners.of(built, folder, clone),
                Clock.systemUTC(),
                endings::release,
                afterJob);
    }

    /** The branch's worktree, wherever jobs run. */
    Optional<Path> worktree() {
        return clone.worktree(BRANCH);
    }

    JobRecords records() {
        open();
        return new FolderRecords(project.build(), projectFolder(), clone, jobs);
    }

    void agent(String script) {
        project.agentProgram(program(script).build());
    }

    AgentProgram.Builder program(String script) {
        String prelude = """
                echo "$SLUICE_STAGE" >>"$T/calls"
                cat >"$T/prompt"
                answer() { echo "{\\"verdict\\": \\"$1\\"}" >"$SLUICE_ANSWER"; }
                """;
        return AgentProgram.builder()
                .type(AgentProgram.Type.COMMAND)
                .addCommand("sh", "-c", script(prelude + script), "agent");
    }

    /** {@code hold} waits until the test calls {@link #release}. */
    String script(String body) {
        return "T=" + Invocation.quote(root.toString())
                + "\nhold() { touch \"$T/held\"; until [ -e \"$T/released\" ]; do sleep 0.05; done; }\n" + body;
    }

    void awaitHeld() {
        await().pollInterval(Duration.ofMillis(20)).atMost(PATIENCE).until(() -> Files.exists(root.resolve("held")));
    }

    void release() throws IOException {
        Files.createFile(root.resolve("released"));
    }

    JobOrder.Builder order(Stage stage) {
        return JobOrder.builder()
                .number(++lastNumber)
                .stage(stage)
                .brief(new Brief("T-1", "Add a cart", "Fixes #12 too."));
    }

    JobRequest request(JobOrder.Builder order) {
        return new JobRequest(
                BRANCH,
                order.build(),
                Set.of(),
                List.of(),
                Map.of(),
                OptionalDouble.empty(),
                OptionalLong.empty(),
                Background.builder().build(),
                List.of());
    }

    JobResult run(Stage stage) {
        return run(request(order(stage)));
    }

    JobResult run(JobRequest request) {
        assertThat(open().start(request, () -> true)).isTrue();
        return finish(request);
    }

    JobResult finish(JobRequest request) {
        await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(() -> jobs.hasEnded(request.id()));
        return jobs.collect(request.id());
    }

    Path jobFolder(JobRequest request) {
        return projectFolder().resolve("jobs/agent+t-1/" + request.order().number());
    }

    Path projectFolder() {
        return root.resolve("state folder");
    }

    List<String> lines(String trace) {
        try {
            return Files.exists(root.resolve(trace)) ? Files.readAllLines(root.resolve(trace)) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String prompt() {
        return String.join("\n", lines("prompt"));
    }

    /** The files that a push of the result gives the branch. */
    List<String> publishedFiles(JobResult result) {
        clone.branches().publish(BRANCH, result.head());
        return repository.files(BRANCH);
    }

    static Answer answer(JobResult result) {
        return result.answer().orElseThrow();
    }
}
