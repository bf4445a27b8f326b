package dev.sluice.runner.internal.worker;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerReport.Phase;
import dev.sluice.runner.internal.wire.WorkerStep;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The jobs that a worker holds, and whether it takes another. */
final class HeldJobs {
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    final int slots;

    private final Path folder;
    private final Map<UUID, HeldJob> jobs = new ConcurrentHashMap<>();
    private volatile boolean draining;

    HeldJobs(Path state, int slots) {
        this.folder = state.resolve("held");
        this.slots = slots;
        Disk.children(folder).stream()
                .flatMap(child -> HeldJob.load(child).stream())
                .forEach(job -> jobs.put(job.claim.token(), job));
    }

    Collection<HeldJob> all() {
        return jobs.values();
    }

    Optional<HeldJob> find(UUID token) {
        return Optional.ofNullable(jobs.get(token));
    }

    HeldJob require(UUID token) {
        return find(token)
                .orElseThrow(() ->
                        new ServiceException(ServiceException.Kind.UNAVAILABLE, "the worker doesn't hold that job"));
    }

    /** Holds the job, or returns why not. */
    synchronized Optional<String> admit(WorkerStep.Claim claim) {
        if (jobs.containsKey(claim.token())) {
            return Optional.empty();
        }
        if (draining) {
            return Optional.of("it is draining");
        }
        if (unended().count() >= slots) {
            return Optional.of("it is full");
        }
        if (isInUse(new WorkerReport.Worktree(claim.project(), claim.job().branch()))) {
            return Optional.of("it still has an earlier job on the branch");
        }
        jobs.put(claim.token(), HeldJob.create(claim, folder));
        return Optional.empty();
    }

    boolean isInUse(WorkerReport.Worktree worktree) {
        return unended().anyMatch(job -> job.worktree().equals(worktree));
    }

    Stream<HeldJob> unended() {
        return all().stream().filter(job -> !job.ended.isDone());
    }

    /** Other engines' claims that were never launched. An engine that is gone for good would keep their slots for ever. */
    List<HeldJob> abandoned(UUID engine) {
        Instant limit = Instant.now().minus(ABANDONED_AFTER);
        return all().stream()
                .filter(job -> !job.claim.engine().equals(engine)
                        && job.phase() == Phase.CLAIMED
                        && job.wasClaimedBefore(limit))
                .toList();
    }

    void remove(HeldJob job) {
        job.delete();
        jobs.remove(job.claim.token());
    }

    synchronized void drain() {
        draining = true;
    }

    boolean isDraining() {
        return draining;
    }
}
