package dev.sluice.runner.internal.remote;

import dev.sluice.port.Answer;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.Beginnings;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.internal.job.LocalJobs;
import dev.sluice.runner.internal.job.MachineCheck;
import dev.sluice.runner.internal.job.Scrubber;
import dev.sluice.runner.internal.job.WorkerAway;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.secret.LearntSecrets;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a project's jobs on workers. Each job has its folder here as a local one does, which gets its output and its result.
 * A job that has no placement, as one that was launched here before the executor changed, is the local runner's.
 */
public final class RemoteJobs implements Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteJobs.class);
    private static final Duration STOP_PATIENCE = Duration.ofMinutes(2);
    /** This is long, since each job that a worker's broken agent fails holds that program on all workers. */
    private static final Duration PASS_OVER = Duration.ofMinutes(30);

    private final Project project;
    private final Clone clone;
    private final Confiner confiner;
    private final LocalJobs local;
    private final Fleet fleet;
    private final Runnable onJobEnd;
    private final JobFolders folders;
    private final Beginnings beginnings;
    private final Placer placer;
    private final Receiver receiver;

    /** Reads, writes and calls nothing yet. */
    public RemoteJobs(
            Project project,
            Path projectFolder,
            Clone clone,
            Confiner confiner,
            Clock clock,
            Fleet fleet,
            Runnable onJobEnd) {
        this.project = project;
        this.clone = clone;
        this.confiner = confiner;
        this.local = new LocalJobs(project, projectFolder, clone, confiner, clock, onJobEnd, List.of());
        this.fleet = fleet;
        this.onJobEnd = onJobEnd;
        this.folders = JobFolders.in(projectFolder);
        this.beginnings = new Beginnings(project, clone);
        this.placer = new Placer(project.name(), project.lessonPaths(), folders, clone, fleet);
        this.receiver = new Receiver(project, clone, new LearntSecrets(projectFolder), clock);
    }

    /** It returns once a worker has the job. The hooks run after that, and a stop ends them. */
    @Override
    public boolean start(JobRequest request, BooleanSupplier wanted) {
        JobFolder job = folders.of(request.id());
        if (job.isPastItsStart()) {
            return true;
        }
        if (local.wasLaunched(request.id())) {
            return local.start(request, wanted);
        }
        beginnings.refuseUnfit(request.order());
        // A start that a crash left without a placement may be old by now.
        Disk.delete(job.start().file());
        Start start = beginnings.fetch(request);
        Optional<JobResult> needless = beginnings.withoutCall(request, start);
        if (needless.isPresent()) {
            job.start().write(start);
            job.result().write(needless.get());
            onJobEnd.run();
            return true;
        }
        return placer.place(job, request, start, wanted);
    }

    @Override
    public boolean wasLaunched(JobId job) {
        return folders.of(job).placement().exists() || local.wasLaunched(job);
    }

    /** Asking makes the fleet follow the job, which it may otherwise never hear of from a dead worker. */
    @Override
    public boolean hasEnded(JobId job) {
        Optional<PlacedJob> placed = placed(job);
        placed.filter(found -> !found.isOver()).ifPresent(fleet.placements::follow);
        return placed.map(PlacedJob::isOver).orElseGet(() -> local.hasEnded(job));
    }

    @Override
    public JobResult collect(JobId job) {
        Optional<PlacedJob> placed = placed(job);
        if (placed.isEmpty()) {
            return local.collect(job);
        }
        if (!placed.get().isOver()) {
            end(fleet.placements.follow(placed.get()));
        }
        PlacedJob over = placed.get();
        try {
            JobResult result = receiver.collect(over);
            Scrubber.scrub(over.job.path(), clone.secrets());
            result.answer().filter(Receiver::isMachinesFault).ifPresent(answer -> passOver(over, answer));
            return result;
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            over.taken().write(false);
            Scrubber.scrub(over.job.path(), clone.secrets());
            throw ServiceException.rejected(e.getMessage() + ". Worker " + over.placement.worker()
                    + " keeps its commits as set-aside/… in its clone.git");
        } finally {
            fleet.link(over.placement.worker()).ifPresent(WorkerLink::nudge);
        }
    }

    private void end(PlacedJob placed) {
        placed.askToStop();
        fleet.awaitFirstRound();
        WorkerLink worker =
                fleet.link(placed.placement.worker()).orElseThrow(() -> new WorkerAway("Temporal can't be reached"));
        worker.nudge();
        long start = System.nanoTime();
        fleet.await(() -> placed.isOver()
                || worker.delay(placed).isPresent()
                || System.nanoTime() - start > STOP_PATIENCE.toNanos());
        if (!placed.isOver()) {
            throw worker.away();
        }
    }

    /** The next try goes to another worker, whose login or program may be sound. */
    private void passOver(PlacedJob placed, Answer answer) {
        fleet.link(placed.placement.worker())
                .ifPresent(worker -> worker.passOver(
                        project.name(), Prose.line(clone.secrets().redact(answer.text()), 300), PASS_OVER));
        fleet.publish(false);
    }

    @Override
    public void stop(JobId job) {
        if (Files.isDirectory(folders.of(job).path())) {
            collect(job);
        }
    }

    @Override
    public Optional<Answer> answer(JobId job) {
        return local.answer(job);
    }

    @Override
    public List<Path> logs(JobId job) {
        return local.logs(job);
    }

    @Override
    public Optional<Path> answerFile(JobId job) {
        return local.answerFile(job);
    }

    @Override
    public Optional<String> worker(JobId job) {
        return local.worker(job);
    }

    /** Only a local forge's check still runs on this machine. */
    @Override
    public List<Diagnosis> diagnose() {
        List<Diagnosis> here =
                project.checkCommand().isPresent() ? new MachineCheck(project, confiner).sandbox() : List.of();
        return Stream.concat(
                        here.stream(),
                        new WorkerCheck(project.name(), fleet.settings, fleet.connect).examine().stream())
                .toList();
    }

    @Override
    public Optional<String> preflight() {
        return project.preflight().isEmpty() ? Optional.empty() : new RemotePreflight(project.name(), fleet).failure();
    }

    /** A worker that is away drops its worktree when it is back. */
    @Override
    public void dropWorktree(String branch, boolean merged) {
        JobFolder.Entry<String> home = Placements.home(folders, branch);
        Optional<WorkerLink> worker = home.read().flatMap(fleet::link).filter(WorkerLink::isAnswering);
        try {
            worker.ifPresent(found -> found.call(
                    new WorkerStep.DropWorktree(UUID.randomUUID(), new WorkerReport.Worktree(project.name(), branch)),
                    () -> true));
        } catch (WorkerAway away) {
            LOG.debug("the worktree of {} stays for now: {}", branch, away.getMessage());
        }
        Disk.delete(home.file());
        local.dropWorktree(branch, merged);
    }

    @Override
    public void forget(JobId job) {
        local.forget(job);
    }

    @Override
    public void close() {
        local.close();
        fleet.close();
    }

    private Optional<PlacedJob> placed(JobId job) {
        return PlacedJob.of(project.name(), folders.of(job));
    }
}
