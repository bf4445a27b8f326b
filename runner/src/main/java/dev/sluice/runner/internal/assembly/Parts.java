package dev.sluice.runner.internal.assembly;

import dev.sluice.port.Board;
import dev.sluice.port.Chat;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeGate;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.LocalForge;
import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.report.MergeObjections;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.FolderRecords;
import dev.sluice.runner.internal.job.JobRecords;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.job.LocalJobs;
import dev.sluice.runner.internal.local.CheckCommand;
import dev.sluice.runner.internal.local.MergeRules;
import dev.sluice.runner.internal.local.SqliteBoard;
import dev.sluice.runner.internal.local.SqliteForge;
import dev.sluice.runner.internal.remote.Fleet;
import dev.sluice.runner.internal.remote.RemoteJobs;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Workflow;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One project's clone, board and forge: the host's own, or else the local ones. Making them does no I/O. */
public final class Parts {
    private final Project project;
    private final SecretFence fence;
    private final Path folder;
    private final Path notes;
    private final Clock clock;
    private final Workflow<?, ?> workflow;
    private final Clone clone;
    private final Confiner confiner;
    private final Optional<SqliteBoard> localBoard;
    private final Optional<SqliteForge> localForge;

    private Parts(
            Project project, SecretFence fence, StateFolder state, Database database, Duration poll, Clock clock) {
        this.fence = fence;
        this.project = project;
        this.folder = state.project(project.name());
        this.notes = project.notes().orElse(state.root().resolve("notes"));
        this.clock = clock;
        this.workflow = workflow(project, poll);
        this.clone = new Clone(
                folder,
                project.repo(),
                project.base(),
                project.protectedPaths(),
                new ForgeLogin(project.forge(), folder, fence),
                fence.secrets());
        this.confiner = new Confiner(project, state.root(), folder, clone::lentToJobs);
        Map<Column, String> names = ColumnNames.wanted(project, workflow);
        this.localBoard = project.board().isPresent()
                ? Optional.empty()
                : Optional.of(new SqliteBoard(
                        database,
                        project.name(),
                        project.repo(),
                        List.copyOf(names.values()),
                        Objects.requireNonNull(names.get(workflow.startColumn())),
                        Objects.requireNonNull(names.get(Column.DONE)),
                        clock));
        this.localForge = project.forge().isPresent()
                ? Optional.empty()
                : Optional.of(new SqliteForge(
                        database,
                        project.name(),
                        folder,
                        clone,
                        project.checkCommand().map(script -> new CheckCommand(script, confiner)),
                        clock,
                        mergeRules(database)));
    }

    private MergeRules mergeRules(Database database) {
        MergeObjections objections = new MergeObjections(database, project.name(), workflow, board());
        return new MergeRules(
                pr -> objections.of(pr, true),
                pr -> objections.of(pr, localBoard.isPresent()),
                project.policy().upToDate(),
                fence.secrets()::redact);
    }

    private Board board() {
        return fence.aroundShared(Board.class, project.board().orElseGet(localBoard::orElseThrow));
    }

    /** The connection is not the one that the engine uses, so the engine notices what is written through it. */
    public static List<Parts> of(
            List<Project> projects,
            Optional<TemporalExecutor> executor,
            StateFolder state,
            Database database,
            Duration poll,
            Clock clock) {
        return of(projects, executor, new ServiceLocks(projects), state, database, poll, clock);
    }

    /** The parts that will take the place of a setup's. Its secrets stay known. */
    public static List<Parts> after(
            RunnerSetup earlier,
            List<Project> projects,
            Optional<TemporalExecutor> executor,
            Database database,
            Duration poll,
            Clock clock) {
        ProjectSecrets.retire(earlier.projects(), earlier.state().root());
        ServiceLocks locks = earlier.parts().get(0).fence.serviceLocks().carriedOverTo(projects);
        return of(projects, executor, locks, earlier.state(), database, poll, clock);
    }

    static List<Parts> of(
            List<Project> projects,
            Optional<TemporalExecutor> executor,
            ServiceLocks serviceLocks,
            StateFolder state,
            Database database,
            Duration poll,
            Clock clock) {
        SecretFence fence =
                new SecretFence(ProjectSecrets.of(projects, executor, state.root(), System.getenv()), serviceLocks);
        return projects.stream()
                .map(project -> new Parts(project, fence, state, database, poll, clock))
                .toList();
    }

    /** A deferred ticket rests until the next poll. */
    private static Workflow<?, ?> workflow(Project project, Duration poll) {
        Policy policy = project.policy().toBuilder().deferDelay(poll).build();
        return project.toBuilder().policy(policy).build().declaredWorkflow();
    }

    public Project project() {
        return project;
    }

    /** All projects share it. */
    SecretFence fence() {
        return fence;
    }

    List<Chat> chats() {
        return project.chats().stream()
                .map(chat -> fence.aroundShared(Chat.class, chat))
                .toList();
    }

    public Confiner confiner() {
        return confiner;
    }

    public Branches branches() {
        return clone.branches();
    }

    public LocalBoard localBoard() {
        return localBoard.orElseThrow(() -> new UsageException(
                "project " + project.name() + " doesn't use the local board: change its cards on its own board"));
    }

    public LocalForge localForge() {
        return localForge.orElseThrow(() -> new UsageException("project " + project.name()
                + " doesn't use the local forge: close its pull requests on its own forge"));
    }

    /** With a job runner of its own, which the caller closes. */
    ProjectServices wire(Runnable onJobEnd, List<String> afterJob, Optional<Fleet> fleet) {
        Jobs jobs = fleet.isPresent()
                ? new RemoteJobs(project, folder, clone, confiner, clock, fleet.get(), onJobEnd)
                : new LocalJobs(project, folder, clone, confiner, clock, onJobEnd, afterJob);
        return new ProjectServices(
                project.toBuilder()
                        .chats(chats())
                        .mergeGates(project.mergeGates().stream()
                                .map(gate -> fence.around(MergeGate.class, gate))
                                .toList())
                        .build(),
                workflow,
                notes,
                board(),
                fence.aroundShared(Forge.class, project.forge().orElseGet(localForge::orElseThrow)),
                fence.around(Branches.class, clone.branches()),
                fence.around(Jobs.class, jobs),
                fence.around(JobRecords.class, new FolderRecords(project, folder, clone, jobs)),
                fleet.map(workers -> workers.capacity(project.name())).orElse(Capacity.UNLIMITED),
                localForge.map(Parts::checksOf).orElse(ProjectServices.LocalChecks.NONE));
    }

    private static ProjectServices.LocalChecks checksOf(SqliteForge forge) {
        return new ProjectServices.LocalChecks() {
            @Override
            public boolean underWay() {
                return forge.checksUnderWay();
            }

            @Override
            public boolean ended() {
                return forge.checkEnded();
            }
        };
    }
}
