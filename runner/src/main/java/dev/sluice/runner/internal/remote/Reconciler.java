package dev.sluice.runner.internal.remote;

import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerReport.Held;
import dev.sluice.runner.internal.wire.WorkerReport.Phase;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.workflow.Spend;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acts on one worker's reports: whatever they show to differ from the engine's job folders is mended. */
final class Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

    private static final Duration AFTER_A_FAILURE = Duration.ofMinutes(1);

    private final String name;
    private final WorkerApi api;
    private final Placements placements;
    private final Executor threads;
    private final Runnable onJobEnd;
    private final Runnable askAgain;
    private final Map<Object, CompletableFuture<?>> underWay = new ConcurrentHashMap<>();

    private final Map<Object, Instant> notBefore = new ConcurrentHashMap<>();

    Reconciler(
            String name, WorkerApi api, Placements placements, Executor threads, Runnable onJobEnd, Runnable askAgain) {
        this.name = name;
        this.api = api;
        this.placements = placements;
        this.threads = threads;
        this.onJobEnd = onJobEnd;
        this.askAgain = askAgain;
    }

    void actOn(WorkerReport report) {
        report.output()
                .forEach(output ->
                        safely(() -> placements.find(output.token()).ifPresent(placed -> placed.add(output))));
        report.jobs().forEach(held -> safely(() -> mend(held)));
        report.worktrees().forEach(worktree -> safely(() -> dropIfUnwanted(worktree, report)));
    }

    boolean isFetching() {
        return underWay.keySet().stream().anyMatch(PlacedJob.class::isInstance);
    }

    /** How much output is here of each job on the worker. */
    Map<UUID, Map<String, Inquiry.Mark>> marks() {
        Map<UUID, Map<String, Inquiry.Mark>> marks = new HashMap<>();
        placements.followedOn(name).forEach(placed -> safely(() -> marks.put(placed.token(), placed.marks())));
        return marks;
    }

    /** One job's trouble mustn't cost the others their worker. The next report tries it again. */
    private void safely(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            LOG.debug("a report of worker {} couldn't be acted on", name, e);
        }
    }

    private void mend(Held held) {
        // An offer ends after its placement is stored, so it is asked about first.
        if (placements.isOffered(held.token()) || !placements.knows(held.project())) {
            return;
        }
        Optional<PlacedJob> found = placements.find(held);
        if (found.isEmpty() || found.get().isOver()) {
            if (found.filter(placements::willSoonCollect).isEmpty()) {
                release(held, found);
            }
            return;
        }
        PlacedJob placed = placements.follow(found.get());
        if (held.phase() == Phase.ENDED) {
            fetch(placed, held.parcelBytes());
        } else {
            attend(placed);
        }
    }

    /** A job that still runs is stopped first, since only its end shows what it has used. */
    private void release(Held held, Optional<PlacedJob> found) {
        if (held.phase() == Phase.RUNNING) {
            send(new WorkerStep.Stop(held.token()));
            return;
        }
        boolean taken = found.flatMap(placed -> placed.taken().read()).orElse(false);
        if (!taken && !held.spend().equals(Spend.NONE)) {
            JobId job = found.map(placed -> placed.job.id()).orElse(held.job());
            placements.lateSpends.add(new Capacity.LateSpend(held.project(), job, held.spend()));
        }
        send(new WorkerStep.Release(held.token(), taken));
    }

    /** Has the job launched or, if that is wanted, stopped, and has its end announced. */
    void attend(PlacedJob placed) {
        safely(() -> send(
                placed.isAskedToStop() ? new WorkerStep.Stop(placed.token()) : new WorkerStep.Attend(placed.token())));
    }

    private void fetch(PlacedJob placed, long bytes) {
        once(
                placed,
                () -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                placed.fetch(api, bytes);
                            } catch (RuntimeException e) {
                                placed.fetchFault = Optional.of(
                                        "its result can't be fetched from worker " + name + ": " + e.getMessage());
                                throw e;
                            }
                            placements.unfollow(placed);
                            onJobEnd.run();
                        },
                        threads));
    }

    private void dropIfUnwanted(WorkerReport.Worktree worktree, WorkerReport report) {
        boolean isInUse = report.jobs().stream()
                .anyMatch(held -> held.project().equals(worktree.project())
                        && held.job().branch().equals(worktree.branch()));
        if (!isInUse && !placements.wants(name, worktree)) {
            once(worktree, () -> api.begin(new WorkerStep.DropWorktree(UUID.randomUUID(), worktree)));
        }
    }

    private void send(WorkerStep step) {
        once(step, () -> api.begin(step));
    }

    /** Begins the work unless it is under way. A success has the worker asked at once, and the worker's own failure is left for a while. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the callback.
    private void once(Object key, Supplier<CompletableFuture<?>> work) {
        if (!underWay.containsKey(key) && !Instant.now().isBefore(notBefore.getOrDefault(key, Instant.MIN))) {
            CompletableFuture<?> begun = work.get();
            underWay.put(key, begun);
            begun.whenComplete((result, failure) -> {
                if (result instanceof StepReply.Failed failed
                        && notBefore.put(key, Instant.now().plus(AFTER_A_FAILURE)) == null) {
                    LOG.warn("worker {} failed at {}, which is tried again: {}", name, key, failed.reason());
                }
                underWay.remove(key, begun);
                if (failure == null && !(result instanceof StepReply.Failed)) {
                    notBefore.remove(key);
                    askAgain.run();
                }
            });
        }
    }
}
