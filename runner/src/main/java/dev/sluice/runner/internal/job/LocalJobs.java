package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Caches;
import dev.sluice.runner.internal.agent.ModelAccess;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Placement;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs a project's jobs on this machine, each with a folder of its own under the project's. */
public final class LocalJobs implements Jobs {
    private final KnownSecrets secrets;
    private final Preflight preflight;
    private final Workspaces workspaces;
    private final HostAgents hostAgents;
    private final JobFolders folders;
    private final Beginnings beginnings;
    private final MachineCheck check;
    private final Runnable onJobEnd;
    private final Starter starter;
    private final Collector collector;
    private final ModelAccess access;

    /**
     * Reads and writes nothing yet.
     *
     * @param onJobEnd called, on any thread, when a job that this object started has ended
     * @param afterJob if not empty, a command that each job's supervisor runs once the job has ended, with this process's
     *     whole environment and its directory
     */
    public LocalJobs(
            Project project,
            Path projectFolder,
            Clone clone,
            Confiner confiner,
            Clock clock,
            Runnable onJobEnd,
            List<String> afterJob) {
        Path folder = projectFolder.toAbsolutePath().normalize();
        this.secrets = clone.secrets();
        this.preflight = new Preflight(project, new Supervised(folder.resolve("preflight")), confiner, secrets);
        this.folders = JobFolders.in(folder);
        Caches caches = new Caches(folders.root().resolveSibling("caches"));
        this.workspaces = new Workspaces(folders, clone, confiner, new HookRunner(project, clone, confiner, caches));
        this.beginnings = new Beginnings(project, clone);
        this.check = new MachineCheck(project, confiner);
        this.onJobEnd = onJobEnd;
        this.hostAgents = new HostAgents(onJobEnd);
        this.access = new ModelAccess(confiner, System.getenv());
        AgentLauncher launcher = new AgentLauncher(
                project, clone, confiner, access, caches, hostAgents, onJobEnd, List.copyOf(afterJob));
        this.starter = new Starter(project, clone, confiner, workspaces, launcher, onJobEnd);
        this.collector = new Collector(project, clone, confiner, clock, workspaces, hostAgents);
    }

    @Override
    public boolean start(JobRequest request, BooleanSupplier wanted) {
        JobFolder job = folder(request.id());
        if (!job.isPastItsStart()) {
            beginnings.refuseUnfit(request.order());
            starter.refuseBlindWatch(request.order());
            Disk.makeFolder(job.path());
            if (job.start().read().filter(Start::isElsewhere).isPresent()) {
                // It was meant for a worker, and never placed.
                Disk.delete(job.start().file());
            }
            Start start = job.start().once(() -> starter.checkOut(job, beginnings.fetch(request)));
            beginnings
                    .withoutCall(request, start)
                    .ifPresentOrElse(
                            result -> {
                                job.result().write(result);
                                onJobEnd.run();
                            },
                            () -> launch(request, wanted));
        }
        return true;
    }

    /** On a worker, the first half of {@link #start}: checks out the commit that the engine has chosen. */
    public void setUp(JobRequest request, String commit) {
        JobFolder job = folder(request.id());
        starter.refuseBlindWatch(request.order());
        Disk.makeFolder(job.path());
        job.start().once(() -> starter.checkOut(job, beginnings.at(request.order(), commit)));
    }

    /** The second half: runs the hooks and launches the agent, unless that was done. */
    public void launch(JobRequest request, BooleanSupplier wanted) {
        JobFolder job = folder(request.id());
        if (job.isPastItsStart()) {
            return;
        }
        try {
            starter.start(job, request, wanted);
        } catch (IOException e) {
            throw Disk.failure(e);
        } catch (UncheckedIOException e) {
            throw Disk.failure(Objects.requireNonNull(e.getCause()));
        }
    }

    @Override
    public boolean wasLaunched(JobId id) {
        return folder(id).wasLaunched();
    }

    @Override
    public boolean hasEnded(JobId id) {
        JobFolder job = folder(id);
        if (job.answer().exists() || job.result().exists() || !Files.isDirectory(job.path())) {
            return true;
        }
        job.placement().read().ifPresent(placement -> {
            throw ServiceException.rejected("it is on worker " + placement.worker()
                    + ", but the executor is now local. Put the executor back, or give the job up with `sluice stop`");
        });
        return job.agent().wasLaunched()
                ? job.agent().exit().isPresent()
                : job.callee()
                        .read()
                        .filter(callee -> callee.hostPid().isPresent() && hostAgents.hasEnded(job, callee))
                        .isPresent();
    }

    @Override
    public JobResult collect(JobId id) {
        try {
            return collectUnscrubbed(id);
        } finally {
            Scrubber.scrub(folder(id).path(), secrets);
        }
    }

    /** For a worker, which runs the {@link Scrubber} itself, since it may send nothing until that succeeds. */
    public JobResult collectUnscrubbed(JobId id) {
        try {
            return collector.collect(folder(id));
        } finally {
            access.tidy();
        }
    }

    @Override
    public void stop(JobId id) {
        if (Files.isDirectory(folder(id).path())) {
            collect(id);
        }
    }

    @Override
    public Optional<Answer> answer(JobId job) {
        return folder(job).answer().read();
    }

    @Override
    public List<Path> logs(JobId id) {
        return folder(id).logs();
    }

    @Override
    public Optional<String> worker(JobId id) {
        return folder(id).placement().read().map(Placement::worker);
    }

    @Override
    public List<Diagnosis> diagnose() {
        return Stream.concat(check.sandbox().stream(), check.agent().stream()).toList();
    }

    @Override
    public Optional<Path> answerFile(JobId id) {
        JobFolder job = folder(id);
        return Optional.of(job.answer().file()).filter(any -> job.result().exists());
    }

    @Override
    public Optional<String> preflight() {
        return preflight.failure();
    }

    @Override
    public void dropWorktree(String branch, boolean merged) {
        workspaces.drop(branch, merged);
    }

    @Override
    public void forget(JobId id) {
        JobFolder job = folder(id);
        job.agent().delete();
        hostAgents.forget(id);
        Path folder = folders.ofBranch(id.branch());
        if (Disk.children(folder).stream().allMatch(Owner.of(folder).file()::equals)) {
            Disk.delete(folder);
        }
    }

    @Override
    public void close() {
        hostAgents.close();
    }

    private JobFolder folder(JobId job) {
        return folders.of(job);
    }
}
