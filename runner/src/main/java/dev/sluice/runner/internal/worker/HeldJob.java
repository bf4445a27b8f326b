package dev.sluice.runner.internal.worker;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.wire.JobEnding;
import dev.sluice.runner.internal.wire.Parcel;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkOrder;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerReport.Phase;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.workflow.Spend;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A job that a worker has claimed. All that a restart needs is in its folder, which lasts until the engine releases it. */
final class HeldJob {
    final WorkerStep.Claim claim;
    final Path folder;
    /** Completes once the parcel is ready. */
    final CompletableFuture<StepReply> ended = new CompletableFuture<>();
    /** Has the job looked at without delay. */
    final Semaphore nudges = new Semaphore(0);
    /** Steps take turns, since an engine that gives one up may send the next while it still runs. */
    final Lock steps = new ReentrantLock();

    final Map<String, Spool> spools = new ConcurrentHashMap<>();
    volatile Optional<String> trouble = Optional.empty();

    private volatile boolean stopping;
    private volatile Spend spend = Spend.NONE;

    private HeldJob(WorkerStep.Claim claim, Path folder) {
        this.stopping = Files.exists(folder.resolve("stop"));
        this.claim = claim;
        this.folder = folder;
        if (Files.exists(outgoing().file())) {
            noteEnd();
        }
    }

    static HeldJob create(WorkerStep.Claim claim, Path parent) {
        Path folder = parent.resolve(claim.token().toString());
        claimIn(folder).write(claim);
        return new HeldJob(claim, folder);
    }

    /** A folder without a claim was being made or deleted. */
    static Optional<HeldJob> load(Path folder) {
        Optional<HeldJob> job = claimIn(folder).read().map(claim -> new HeldJob(claim, folder));
        if (job.isEmpty()) {
            Disk.delete(folder);
        }
        return job;
    }

    private static JobFolder.Entry<WorkerStep.Claim> claimIn(Path folder) {
        return new JobFolder.Entry<>(folder.resolve("claim.json"), WorkerStep.Claim.class);
    }

    JobId id() {
        return claim.job();
    }

    WorkerReport.Worktree worktree() {
        return new WorkerReport.Worktree(claim.project(), id().branch());
    }

    Parcel incoming() {
        return new Parcel(folder.resolve("order.zip"));
    }

    Parcel outgoing() {
        return new Parcel(folder.resolve("ending.zip"));
    }

    /** It is in place once the job is set up. */
    JobFolder.Entry<WorkOrder> order() {
        return WorkOrder.in(folder);
    }

    JobFolder.Entry<JobEnding> ending() {
        return JobEnding.in(folder);
    }

    Phase phase() {
        if (ended.isDone()) {
            return Phase.ENDED;
        }
        return Files.exists(folder.resolve("launch")) ? Phase.RUNNING : Phase.CLAIMED;
    }

    void noteLaunch() {
        Disk.replace(folder.resolve("launch"), "");
    }

    /** For when the parcel is ready. */
    void noteEnd() {
        spend = ending().read()
                .map(ending ->
                        new Spend(ending.answer().tokens(), ending.answer().costUsd()))
                .orElse(Spend.NONE);
        trouble = Optional.empty();
        ended.complete(new StepReply.Done());
    }

    /** The job stops even if the disk is full. */
    void askToStop() {
        stopping = true;
        nudges.release();
        Disk.replace(folder.resolve("stop"), "");
    }

    boolean isWanted() {
        return !stopping;
    }

    boolean wasClaimedBefore(Instant time) {
        return claimIn(folder).file().toFile().lastModified() < time.toEpochMilli();
    }

    WorkerReport.Held shown() {
        Phase phase = phase();
        return new WorkerReport.Held(
                claim.token(), claim.project(), id(), phase, outgoing().size(), spend, trouble);
    }

    void delete() {
        Disk.delete(claimIn(folder).file());
        Disk.delete(folder);
    }

    @Override
    public String toString() {
        return claim.project() + "/" + claim.key() + " job " + id().number();
    }
}
