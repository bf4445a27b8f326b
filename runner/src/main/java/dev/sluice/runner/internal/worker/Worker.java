package dev.sluice.runner.internal.worker;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.process.Daemons;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerReport.Phase;
import dev.sluice.runner.internal.wire.WorkerStep;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does what engines ask. Its jobs don't depend on the connection: they run, end and wait to be fetched whatever becomes
 * of the server or the engine, and only a step ends one early.
 */
public final class Worker implements WorkerApi, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final StepReply DONE = new StepReply.Done();
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);
    private static final int OUTPUT_OF_A_STREAM = PIECE / 4;
    /** Output takes a third more room in a message, and the last stream may pass the limit. */
    private static final int OUTPUT_OF_A_REPORT = PIECE / 2;

    private final String name;
    private final Map<String, WorkerProject> byName;
    private final KnownSecrets secrets;
    private final HeldJobs jobs;
    private final KeptWorktrees worktrees;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sluice-job"));

    /**
     * Adopts the jobs that the folder holds. It takes new ones for the projects that are enabled.
     *
     * @param hidden what no job may see besides the worker's folder, such as the state of an engine on this machine
     */
    public Worker(WorkerFolder folder, int slots, List<Project> projects, List<Path> hidden, KnownSecrets secrets) {
        this.name = folder.name();
        this.secrets = secrets;
        this.byName = projects.stream()
                .collect(Collectors.toMap(
                        Project::name, project -> new WorkerProject(project, folder.root(), hidden, secrets)));
        served().forEach(WorkerProject::check);
        this.jobs = new HeldJobs(folder.root(), slots);
        this.worktrees = new KeptWorktrees(folder.root());
        jobs.all().stream().filter(job -> job.phase() == Phase.RUNNING).forEach(job -> {
            LOG.info("{} is adopted", job);
            threads.execute(() -> finish(job));
        });
    }

    private Stream<WorkerProject> served() {
        return byName.values().stream().filter(project -> project.config.enabled());
    }

    @Override
    public WorkerReport report(Inquiry inquiry) {
        if (inquiry.protocol() != Inquiry.PROTOCOL) {
            throw ServiceException.rejected("it runs another release of Sluice than the engine");
        }
        if (!inquiry.engine().equals(Inquiry.VISITOR)) {
            jobs.abandoned(inquiry.engine()).forEach(jobs::remove);
        }
        List<HeldJob> own = jobs.all().stream()
                .filter(job -> job.claim.engine().equals(inquiry.engine()))
                .toList();
        return new WorkerReport(
                jobs.slots,
                (int) jobs.unended()
                        .filter(job -> !job.claim.engine().equals(inquiry.engine()))
                        .count(),
                jobs.isDraining(),
                served().map(project -> project.config.name()).collect(Collectors.toSet()),
                own.stream().map(HeldJob::shown).toList(),
                worktrees.of(inquiry.engine()),
                output(own, inquiry));
    }

    /** The jobs come in any order, so that one which floods its output starves no other. */
    private List<WorkerReport.Output> output(List<HeldJob> jobs, Inquiry inquiry) {
        List<HeldJob> shuffled = new ArrayList<>(jobs);
        Collections.shuffle(shuffled);
        List<WorkerReport.Output> output = new ArrayList<>();
        int room = OUTPUT_OF_A_REPORT;
        for (HeldJob job : shuffled) {
            Map<String, Inquiry.Mark> marks = inquiry.marks().get(job.claim.token());
            try {
                if (marks != null && room > 0 && job.phase() == Phase.RUNNING) {
                    for (WorkerReport.Output news :
                            run(job).output(marks, OUTPUT_OF_A_STREAM).toList()) {
                        if (room > 0) {
                            output.add(news);
                            room -= news.bytes().length;
                        }
                    }
                }
            } catch (ServiceException e) {
                // The engine would take a worker that can't report for dead.
                LOG.debug("the output of {} can't be read", job, e);
            }
        }
        return output;
    }

    @Override
    public void put(UUID token, long offset, byte[] piece) {
        jobs.require(token).incoming().add(offset, piece);
    }

    @Override
    public byte[] get(UUID token, long offset) {
        return jobs.require(token).outgoing().piece(offset);
    }

    @Override
    public CompletableFuture<StepReply> begin(WorkerStep step) {
        return CompletableFuture.completedFuture(step)
                .thenComposeAsync(this::take, threads)
                .exceptionally(failure -> failed(Objects.requireNonNullElse(failure.getCause(), failure)))
                .thenApply(secrets::redactAll);
    }

    private CompletableFuture<StepReply> take(WorkerStep step) {
        if (step instanceof WorkerStep.Attend) {
            return launch(jobs.require(step.token()));
        }
        if (step instanceof WorkerStep.Stop) {
            HeldJob job = jobs.require(step.token());
            job.askToStop();
            return launch(job);
        }
        return CompletableFuture.completedFuture(perform(step));
    }

    private StepReply perform(WorkerStep step) {
        if (step instanceof WorkerStep.Claim claim) {
            return claim(claim);
        } else if (step instanceof WorkerStep.Preflight preflight) {
            return new StepReply.Findings(project(preflight.project()).preflight());
        } else if (step instanceof WorkerStep.Diagnose diagnose) {
            return new StepReply.Findings(project(diagnose.project()).diagnose());
        } else if (step instanceof WorkerStep.SetUp) {
            setUp(jobs.require(step.token()));
        } else if (step instanceof WorkerStep.Release release) {
            jobs.find(step.token()).ifPresent(job -> release(job, release.taken()));
        } else {
            drop(((WorkerStep.DropWorktree) step).worktree());
        }
        return DONE;
    }

    private StepReply claim(WorkerStep.Claim claim) {
        Optional<String> refusal =
                served().anyMatch(project -> project.config.name().equals(claim.project()))
                        ? jobs.admit(claim)
                        : Optional.of("it doesn't serve the project");
        return refusal.isPresent()
                ? new StepReply.Refused(refusal.get())
                : new StepReply.Holding(run(jobs.require(claim.token())).fetch());
    }

    private void setUp(HeldJob job) {
        inTurn(job, () -> {
            if (!job.order().exists()) {
                KeptWorktrees.Kept kept = new KeptWorktrees.Kept(job.worktree(), job.claim.engine(), job.claim.base());
                worktrees.alone(job.worktree(), () -> run(job).setUp(() -> worktrees.note(kept)));
            }
        });
    }

    private CompletableFuture<StepReply> launch(HeldJob job) {
        inTurn(job, () -> {
            if (!job.order().exists()) {
                throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "the job isn't set up");
            }
            if (job.phase() == Phase.CLAIMED) {
                job.noteLaunch();
                LOG.info("{} starts", job);
                threads.execute(() -> finish(job));
            }
        });
        return job.ended;
    }

    /** A failure that may pass is tried again for as long as the job is held, since the agent may have been paid. */
    private void finish(HeldJob job) {
        for (long millis = 1000; !threads.isShutdown(); millis = Math.min(millis * 2, LONGEST_RETRY.toMillis())) {
            try {
                run(job).finish();
                job.noteEnd();
                return;
            } catch (RuntimeException e) {
                Optional<String> trouble = Optional.of(secrets.redact(failed(e).reason()));
                if (!trouble.equals(job.trouble) && !threads.isShutdown()) {
                    LOG.warn("{} is held up: {}", job, trouble.get());
                }
                job.trouble = trouble;
                LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
            }
        }
    }

    private void release(HeldJob job, boolean taken) {
        inTurn(job, () -> {
            if (job.phase() == Phase.CLAIMED) {
                run(job).abandon();
            } else if (!taken) {
                job.askToStop();
                job.ended.join();
                run(job).setAside();
            }
            jobs.remove(job);
        });
    }

    private void drop(WorkerReport.Worktree worktree) {
        worktrees.alone(worktree, () -> {
            if (!jobs.isInUse(worktree)) {
                worktrees.drop(worktree, project(worktree.project()));
            }
        });
    }

    /** Does nothing for a job that was released meanwhile. */
    private void inTurn(HeldJob job, Runnable step) {
        job.steps.lock();
        try {
            if (jobs.find(job.claim.token()).isPresent()) {
                step.run();
            }
        } finally {
            job.steps.unlock();
        }
    }

    private JobRun run(HeldJob job) {
        return new JobRun(job, project(job.claim.project()), name);
    }

    private WorkerProject project(String project) {
        return Optional.ofNullable(byName.get(project))
                .orElseThrow(() -> new ServiceException(
                        ServiceException.Kind.UNAVAILABLE, "the worker's configuration has no project " + project));
    }

    private static StepReply.Failed failed(Throwable failure) {
        return failure instanceof ServiceException known
                ? new StepReply.Failed(known.kind(), String.valueOf(known.getMessage()))
                : new StepReply.Failed(ServiceException.Kind.UNAVAILABLE, failure.toString());
    }

    /** From now on, no job is claimed. */
    public void drain() {
        jobs.drain();
    }

    /** How many jobs run. One that is held up doesn't count, since it may never end. */
    public long runningJobs() {
        return jobs.all().stream()
                .filter(job -> job.phase() == Phase.RUNNING && job.trouble.isEmpty())
                .count();
    }

    /** How many jobs run, or wait for an engine to launch or release them. */
    public int heldJobs() {
        return jobs.all().size();
    }

    /** Jobs live on, for the next worker in this folder to adopt. */
    @Override
    public void close() {
        threads.shutdownNow();
    }
}
