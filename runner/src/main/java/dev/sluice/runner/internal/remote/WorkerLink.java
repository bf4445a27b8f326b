package dev.sluice.runner.internal.remote;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.job.WorkerAway;
import dev.sluice.runner.internal.remote.Roster.Fault;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerReport.Held;
import dev.sluice.runner.internal.wire.WorkerReport.Phase;
import dev.sluice.runner.internal.wire.WorkerStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engine's line to one worker. It asks for reports, and knows from them how the worker and its jobs stand. */
final class WorkerLink {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerLink.class);
    private static final Duration WHEN_BUSY = Duration.ofSeconds(1);
    private static final Duration WHEN_IDLE = Duration.ofSeconds(5);
    private static final Duration WHEN_BEHIND = Duration.ofMillis(100);
    /** So much output in one report may not be all that there is. */
    private static final int MUCH_OUTPUT = WorkerApi.PIECE / 8;

    private static final int MOST_FAILED_HANDOVERS = 3;
    private static final Duration SLOW_LAUNCH = Duration.ofSeconds(30);
    private static final long LOOK_EVERY_MILLIS = 100;

    /** A report, and when it was asked for. */
    private record Heard(WorkerReport report, long askedAt) {
        Optional<Held> job(UUID token) {
            return report.jobs().stream()
                    .filter(held -> held.token().equals(token))
                    .findFirst();
        }
    }

    final String name;
    final WorkerApi api;
    final Reconciler reconciler;

    private final UUID engine;
    private final Placements placements;
    private final Runnable onRound;
    private final Semaphore nudges = new Semaphore(0);

    private final Map<String, Fault> faults = new ConcurrentHashMap<>();
    private volatile @Nullable Heard last;
    private volatile Optional<String> silence;
    private volatile long lastHeardAt = System.nanoTime();
    private volatile boolean refusing;
    private volatile boolean tried;
    private volatile boolean closed;
    private int failedHandovers;
    private long handoverFailedAt = System.nanoTime();

    WorkerLink(
            String name,
            WorkerApi api,
            UUID engine,
            Placements placements,
            Executor threads,
            Runnable onRound,
            Runnable onJobEnd) {
        this.name = name;
        this.api = api;
        this.engine = engine;
        this.placements = placements;
        this.onRound = onRound;
        this.reconciler = new Reconciler(name, api, placements, threads, onJobEnd, nudges::release);
        this.silence = Optional.of("worker " + name + " has yet to answer");
    }

    void keepInTouch() {
        try {
            while (!closed) {
                Duration rest = round();
                tried = true;
                onRound.run();
                if (nudges.tryAcquire(rest.toMillis(), TimeUnit.MILLISECONDS)) {
                    nudges.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Asks for one report, and returns how long the next may wait. */
    private Duration round() {
        long askedAt = System.nanoTime();
        WorkerReport report;
        try {
            report = api.report(new Inquiry(Inquiry.PROTOCOL, engine, reconciler.marks()));
        } catch (RuntimeException e) {
            if (!closed && (silence.isEmpty() || !tried)) {
                LOG.warn("worker {} doesn't answer: {}", name, e.getMessage());
            }
            refusing = e instanceof ServiceException known && known.kind() == ServiceException.Kind.REJECTED;
            silence = Optional.of(
                    "worker " + name + (refusing ? " can't be used: " + e.getMessage() : " doesn't answer"));
            return WHEN_BUSY;
        }
        if (silence.isPresent()) {
            LOG.info("worker {} is connected, with {} slots", name, report.slots());
        }
        last = new Heard(report, askedAt);
        lastHeardAt = System.nanoTime();
        refusing = false;
        silence = Optional.empty();

        reconciler.actOn(report);
        if (report.output().stream().mapToInt(output -> output.bytes().length).sum() > MUCH_OUTPUT) {
            return WHEN_BEHIND;
        }
        return report.jobs().isEmpty() && placements.followedOn(name).isEmpty() ? WHEN_IDLE : WHEN_BUSY;
    }

    /**
     * Has the worker take a step, and waits for its reply.
     *
     * @throws WorkerAway if it falls silent first, or the step is no longer wanted
     */
    StepReply call(WorkerStep step, BooleanSupplier wanted) {
        CompletableFuture<StepReply> reply = begin(step);
        try {
            while (isAnswering() && wanted.getAsBoolean()) {
                try {
                    return reply.get(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    LOG.trace("worker {} is still at {}", name, step);
                }
            }
            throw away();
        } catch (ExecutionException e) {
            throw away(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw away();
        } finally {
            reply.cancel(false);
        }
    }

    private CompletableFuture<StepReply> begin(WorkerStep step) {
        try {
            return api.begin(step);
        } catch (ServiceException e) {
            throw away(e);
        }
    }

    /** For a call that failed. The next report shows whether the worker is still there. */
    WorkerAway away(Exception failure) {
        nudge();
        return new WorkerAway(String.valueOf(failure.getMessage()));
    }

    synchronized void noteHandover() {
        failedHandovers = 0;
    }

    /** Counts a failed handover, if the worker has answered since the last. One that has only just died isn't at fault. */
    synchronized boolean keepsFailingHandovers() {
        if (isAnswering() && lastHeardAt - handoverFailedAt > 0) {
            failedHandovers++;
        }
        handoverFailedAt = System.nanoTime();
        return failedHandovers >= MOST_FAILED_HANDOVERS && isAnswering();
    }

    WorkerAway away() {
        return new WorkerAway(silence.orElse("worker " + name + " doesn't answer"));
    }

    void nudge() {
        nudges.release();
    }

    boolean isAnswering() {
        return silence.isEmpty() && !closed;
    }

    /** Whether it answers, but only to refuse, as one of another release does. */
    boolean isRefusing() {
        return refusing;
    }

    boolean wasTried() {
        return tried;
    }

    Duration silentFor() {
        return isAnswering() || !tried ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lastHeardAt);
    }

    /** Why nothing is known of the job, if its worker doesn't answer or no longer has it. */
    Optional<String> outOfTouch(PlacedJob placed) {
        return silence.or(() -> Optional.ofNullable(last)
                .filter(heard -> heard.askedAt() - placed.followedAt > 0
                        && heard.job(placed.token()).isEmpty())
                .map(heard -> "worker " + name + " no longer has it"));
    }

    /** Why the job may not be getting on. */
    Optional<String> delay(PlacedJob placed) {
        return outOfTouch(placed)
                .or(() -> placed.fetchFault)
                .or(() -> Optional.ofNullable(last)
                        .flatMap(heard -> heard.job(placed.token()))
                        .flatMap(held -> holdUp(placed, held)));
    }

    private Optional<String> holdUp(PlacedJob placed, Held held) {
        if (held.phase() == Phase.CLAIMED && System.nanoTime() - placed.followedAt > SLOW_LAUNCH.toNanos()) {
            return Optional.of("worker " + name + " hasn't launched it");
        }
        return held.trouble().map(trouble -> "it is held up on worker " + name + ": " + trouble);
    }

    void passOver(String project, String reason, Duration time) {
        LOG.warn("worker {} is passed over for now in project {}: {}", name, project, reason);
        faults.put(project, new Fault(reason, Instant.now().plus(time)));
    }

    /** Goes on passing the worker over as an earlier engine did. Under cron, each is a process of its own. */
    void inherit(Roster.Member earlier) {
        faults.putAll(earlier.passedOver());
    }

    /** How the worker stands, going by its last report. It calls nobody. */
    Roster.Member member() {
        faults.values().removeIf(fault -> fault.until().isBefore(Instant.now()));
        Optional<WorkerReport> report = Optional.ofNullable(last).map(Heard::report);
        List<PlacedJob> followed = placements.followedOn(name);
        Set<UUID> taken = followed.stream().map(PlacedJob::token).collect(Collectors.toCollection(HashSet::new));
        for (Held held : report.map(WorkerReport::jobs).orElse(List.of())) {
            if (held.phase() == Phase.ENDED) {
                taken.remove(held.token());
            } else if (!placements.isOffered(held.token())) {
                taken.add(held.token());
            }
        }
        return new Roster.Member(
                name,
                silence,
                report.filter(WorkerReport::draining).isPresent(),
                report.map(WorkerReport::slots).orElse(0),
                taken.size() + report.map(WorkerReport::takenByOthers).orElse(0),
                placements.offersTo(name),
                report.map(WorkerReport::projects).orElse(Set.of()),
                Map.copyOf(faults),
                followed.stream()
                        .map(placed ->
                                new Roster.Job(placed.project, placed.job.id(), placed.placement.key(), delay(placed)))
                        .sorted(Comparator.comparing(Roster.Job::project).thenComparing(Roster.Job::key))
                        .toList());
    }

    void close() {
        closed = true;
        nudge();
    }
}
