package dev.sluice.agents;

import static org.awaitility.Awaitility.await;

import dev.sluice.port.Answer;
import dev.sluice.port.Background;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.LocalJobs;
import dev.sluice.runner.internal.log.LogFiles;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.simulators.model.Reply;
import dev.sluice.simulators.model.ScriptedModel;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.TestRepository;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A repository, a scripted model, and the real agent programs to run single jobs between them. */
@Timeout(300)
abstract class AgentLab {
    static final String BRANCH = "agent/t-1";
    static final Duration PATIENCE = Duration.ofMinutes(2);

    final ScriptedModel model = new ScriptedModel();
    Path root;
    RealPrograms programs;
    TestRepository repository;
    Project.Builder project;
    Clone clone;
    Brief ticket = new Brief("T-1", "Add a cart", "");
    OptionalDouble remainingUsd = OptionalDouble.empty();

    private Doorway doorway;
    private LocalJobs jobs;
    private JobRequest request;

    @BeforeEach
    void open() throws IOException, InterruptedException {
        RealPrograms.require();
        // Codex may write to the system's temporary folder, so its limits wouldn't show there.
        root = Files.createTempDirectory(
                Files.createDirectories(Path.of("target")).toRealPath(), "agents");
        Files.createSymbolicLink(root.resolve("state link"), Files.createDirectory(state()));
        doorway = new Doorway(model.address());
        programs = new RealPrograms(root, doorway.socket());
        repository = TestRepository.bare(root.resolve("shop.git"));
        project = Project.builder()
                .sandbox(Sandbox.disabled())
                .name("shop")
                .repo(repository.url())
                .workflow(WorkflowType.LIFECYCLE)
                .verify(Verify.of(Verify.Type.AGENT, "echo live: $SLUICE_MERGE_SHA"));
    }

    @AfterEach
    void close() throws IOException {
        if (jobs != null) {
            jobs.stop(request.id());
            jobs.close();
        }
        model.close();
        if (doorway != null) {
            doorway.close();
            Disk.delete(root);
        }
    }

    AgentProgram.Builder program(AgentProgram.Type type) {
        return AgentProgram.builder()
                .type(type)
                .addCommand(programs.launcher(type).toString());
    }

    void use(AgentProgram.Type type) {
        project.agentProgram(program(type).build());
    }

    JobOrder.Builder order(Stage stage) {
        JobOrder.Builder order = JobOrder.builder()
                .number(request == null ? 1 : request.order().number() + 1)
                .stage(stage)
                .brief(ticket);
        return stage == Stage.WATCH ? order.mergeCommit(repository.head("main")) : order;
    }

    JobResult run(Stage stage, Reply... script) {
        model.script(stage, script);
        start(order(stage));
        return finish();
    }

    void start(JobOrder.Builder order) {
        Project built = project.build();
        request = new JobRequest(
                BRANCH,
                order.build(),
                Set.of(),
                List.of(),
                Map.of(),
                remainingUsd,
                OptionalLong.empty(),
                Background.builder().build(),
                List.of());
        Path state = root.resolve("state link");
        clone = new Clone(
                state, built.repo(), built.base(), built.allProtectedPaths(), Optional::empty, KnownSecrets.NONE);
        jobs = new LocalJobs(
                built, state, clone, Confiners.of(built, state, clone), Clock.systemUTC(), () -> {}, List.of());
        jobs.start(request, () -> true);
    }

    JobResult finish() {
        await().pollInterval(Duration.ofMillis(20)).atMost(PATIENCE).until(() -> jobs.hasEnded(request.id()));
        return collect();
    }

    /** Ends the job if it still runs. */
    JobResult collect() {
        return jobs.collect(request.id());
    }

    /** The last job's standard output. */
    Path output() {
        return jobs.logs(request.id()).get(0);
    }

    /** The last job's readable log, an entry to a string. */
    List<String> log() {
        return LogFiles.outline(output());
    }

    /** What the last job's tool calls returned. */
    List<String> results() {
        return model.lastTurn(request.order().stage()).results();
    }

    /** All that the model has been sent in a stage's last conversation. */
    String seen(Stage stage) {
        return model.lastTurn(stage).body().toString();
    }

    /** Sluice reaches it through a link. That and the space trip a path that isn't resolved or quoted. */
    Path state() {
        return root.resolve("state folder");
    }

    Path worktree() {
        return state().resolve("worktrees/agent+t-1");
    }

    List<String> committedFiles(JobResult result) {
        return TestRepository.gitIn(state().resolve("clone.git"), "ls-tree", "-r", "--name-only", result.head())
                .lines()
                .toList();
    }

    /** Has {@code develop} wait for a subagent, and then run a command. */
    void delegateThenRun(AgentProgram.Type type, String command) {
        Reply delegate = type == AgentProgram.Type.CLAUDE
                ? Reply.tool("Agent", Map.of("description", "Help", "prompt", "Help", "run_in_background", false))
                : Reply.tool(
                        "collaboration.spawn_agent",
                        Map.of("task_name", "help", "message", "Help", "fork_turns", "none"));
        model.scriptOthers(Reply.shell("true"), Reply.shell("true"), Reply.shell("touch helped"));
        model.script(
                Stage.DEVELOP, delegate, Reply.shell("until [ -e helped ]; do sleep 0.1; done"), Reply.shell(command));
    }

    /** Claude's call of its Read tool. */
    Reply read(String path) {
        return Reply.tool("Read", Map.of("file_path", worktree().resolve(path).toString()));
    }

    /** Claude's call of its Write tool. */
    Reply write(String path) {
        return Reply.tool("Write", Map.of("file_path", worktree().resolve(path).toString(), "content", "new\n"));
    }

    static Answer answer(JobResult result) {
        return result.answer().orElseThrow();
    }
}
