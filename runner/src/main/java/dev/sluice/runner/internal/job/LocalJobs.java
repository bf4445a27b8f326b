package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Card;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.ModelAccess;
import dev.sluice.runner.internal.agent.PullRequestTemplate;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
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
    private final Provenance provenance;
    private final Binder binder;
    private final Naming naming;
    private final Clone clone;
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
        this.workspaces = new Workspaces(project, folder.resolve("jobs"), clone, confiner);
        this.provenance = new Provenance(project, folder, clone, workspaces);
        this.clone = clone;
        this.naming = new Naming(project, clone, workspaces, provenance);
        this.binder = new Binder(project, clone, workspaces, this::stop);
        this.hostAgents = new HostAgents(onJobEnd);
        this.access = new ModelAccess(confiner, System.getenv());
        this.starter =
                new Starter(project, clone, confiner, access, workspaces, hostAgents, onJobEnd, List.copyOf(afterJob));
        this.collector = new Collector(project, clone, confiner, clock, workspaces, hostAgents);
    }

    @Override
    public Claim.Authorship examine(Claim claim) {
        return provenance.examine(claim);
    }

    @Override
    public void bind(Claim claim) {
        binder.bind(claim);
    }

    @Override
    public void branchOff(Claim claim, String branch) {
        binder.branchOff(claim, branch);
    }

    @Override
    public Optional<Whereabouts> whereabouts(Claim claim) {
        return naming.whereabouts(claim);
    }

    @Override
    public boolean isTakenByPerson(Claim claim) {
        naming.noteIfCommon(claim);
        return naming.mustLeave(claim);
    }

    @Override
    public void move(String branch, String other) {
        naming.move(branch, other);
    }

    @Override
    public Optional<String> pullRequestTemplate(String title) {
        return PullRequestTemplate.find(clone.baseFiles(), title);
    }

    @Override
    public boolean ranFor(Card card) {
        return provenance.ranFor(card);
    }

    @Override
    public boolean isAnothers(Card card) {
        return provenance.isAnothers(card);
    }

    @Override
    public void start(JobRequest request, BooleanSupplier wanted) {
        JobFolder job = folder(request.id());
        if (job.wasCalled() || job.answer().exists() || job.result().exists()) {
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
    public boolean hasEnded(JobId id) {
        JobFolder job = folder(id);
        if (job.answer().exists() || job.result().exists() || !Files.isDirectory(job.path())) {
            return true;
        }
        return job.agent().wasLaunched()
                ? job.agent().exit().isPresent()
                : job.callee()
                        .read()
                        .filter(callee -> callee.hostPid().isPresent() && hostAgents.hasEnded(job, callee))
                        .isPresent();
    }

    @Override
    public JobResult collect(JobId id) {
        JobFolder job = folder(id);
        try {
            return collector.collect(job);
        } finally {
            access.tidy();
            Scrubber.scrub(job.path(), secrets);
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
        JobFolder job = folder(id);
        return Stream.of(job.hook(Hook.AFTER_CREATE), job.hook(Hook.BEFORE_RUN), job.agent(), job.hook(Hook.AFTER_RUN))
                .filter(run ->
                        run.wasLaunched() || run.stdout().equals(job.agent().stdout()))
                .flatMap(run -> Stream.of(run.stdout(), run.stderr()))
                .toList();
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
        Path folder = workspaces.folder(id.branch());
        if (Disk.children(folder).stream().allMatch(Owner.of(folder).file()::equals)) {
            Disk.delete(folder);
        }
    }

    @Override
    public void close() {
        hostAgents.close();
    }

    private JobFolder folder(JobId job) {
        return JobFolder.in(workspaces.folder(job.branch()), job);
    }
}
