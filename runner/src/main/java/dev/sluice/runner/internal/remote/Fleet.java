package dev.sluice.runner.internal.remote;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.WorkerStatus;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.Capacity.LateSpend;
import dev.sluice.runner.internal.job.Capacity.Staffing;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.job.WorkerAway;
import dev.sluice.runner.internal.process.Daemons;
import dev.sluice.runner.internal.wire.WorkerDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One engine's workers, which all its projects share. It calls nobody until it is told to {@link #follow} them. */
public final class Fleet implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
    private static final Duration LIST_EVERY = Duration.ofSeconds(2);
    private static final Duration WIND_DOWN = Duration.ofSeconds(5);
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);

    /** One of a worker's slots, kept for a job that is being handed over. */
    record Offer(WorkerLink link, UUID token) {}

    final TemporalExecutor settings;
    final Placements placements;
    final Supplier<WorkerDirectory> connect;

    private final LatestRoster latest;
    private final JobFolder.Entry<UUID> id;
    private final Runnable onNews;
    private final Map<String, WorkerLink> links = new ConcurrentSkipListMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sluice-fleet"));
    private final AtomicBoolean following = new AtomicBoolean();
    private volatile @Nullable WorkerDirectory directory;

    private volatile Optional<String> fault = Optional.empty();
    private volatile boolean listed;

    /** {@code onNews} is called, on any thread, when a job has ended or the workers have changed. */
    public Fleet(
            TemporalExecutor settings,
            Path state,
            Map<String, JobFolders> projects,
            Set<String> disabled,
            Supplier<WorkerDirectory> connect,
            Runnable onNews) {
        this.settings = settings;
        this.placements = new Placements(projects, disabled, new LateSpends(state));
        this.connect = connect;
        this.latest = new LatestRoster(state, settings.queue());
        this.id = new JobFolder.Entry<>(state.resolve("engine-id.json"), UUID.class);
        this.onNews = onNews;
    }

    public Capacity capacity(String project) {
        return new Capacity() {
            @Override
            public Staffing now() {
                return latest.staffing(project);
            }

            @Override
            public List<WorkerStatus> workers() {
                return latest.workers();
            }

            @Override
            public List<LateSpend> lateSpends() {
                return placements.lateSpends.of(project);
            }

            @Override
            public void forget(LateSpend counted) {
                placements.lateSpends.forget(counted);
            }

            @Override
            public void follow() {
                Fleet.this.follow();
            }

            @Override
            public void awaitFirstRound() {
                Fleet.this.awaitFirstRound();
            }
        };
    }

    /** Only the process that holds the engine's lock may call this, since it launches and releases jobs. */
    void follow() {
        if (following.compareAndSet(false, true)) {
            latest.distrustStored();
            threads.execute(this::keepListing);
        }
    }

    void awaitFirstRound() {
        follow();
        await(() -> {
            placements.followed().forEach(this::meetWorkerOf);
            return isKnown() && links.values().stream().noneMatch(link -> link.reconciler.isFetching());
        });
        review();
    }

    /** Waits until the condition holds, or the fleet is closed. */
    void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (threads.isShutdown() || Thread.currentThread().isInterrupted()) {
                throw new WorkerAway("the engine is stopping");
            }
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
        }
    }

    private boolean isKnown() {
        return listed && links.values().stream().allMatch(WorkerLink::wasTried);
    }

    private void keepListing() {
        while (!threads.isShutdown()) {
            list();
            try {
                review();
                save();
            } catch (RuntimeException e) {
                LOG.debug("the workers couldn't be reviewed", e);
            }
            LockSupport.parkNanos(LIST_EVERY.toNanos());
        }
    }

    private void save() {
        if (isKnown()) {
            latest.store();
        }
    }

    private void list() {
        try {
            // Before any worker is known, so that no job starts on a budget that lacks them.
            placements.lateSpends.sync();
            if (directory == null) {
                directory = connect.get();
            }
            WorkerDirectory server = Objects.requireNonNull(directory);
            placements.followed().forEach(this::meetWorkerOf);
            Set<String> names = server.workers();
            names.forEach(name -> link(server, name));
            for (WorkerLink link : List.copyOf(links.values())) {
                if (placements.followedOn(link.name).isEmpty()
                        && link.silentFor().compareTo(settings.workerTimeout()) > 0) {
                    server.forget(link.name);
                }
                if (placements.followedOn(link.name).isEmpty() && !names.contains(link.name)) {
                    links.remove(link.name);
                    link.close();
                }
            }
            fault = Optional.empty();
        } catch (RuntimeException e) {
            fault = Optional.of(ServiceCaller.describe(e));
        }
        listed = true;
    }

    private void meetWorkerOf(PlacedJob placed) {
        WorkerDirectory server = directory;
        if (server != null) {
            link(server, placed.placement.worker());
        }
    }

    private synchronized void link(WorkerDirectory server, String name) {
        if (!links.containsKey(name)) {
            WorkerLink link = new WorkerLink(
                    name, server.api(name), engineId(), placements, threads, () -> publish(false), () -> publish(true));
            latest.stored().stream()
                    .flatMap(roster -> roster.members().stream())
                    .filter(member -> member.name().equals(name))
                    .forEach(link::inherit);
            links.put(name, link);
            threads.execute(link::keepInTouch);
        }
    }

    /** The id by which a worker tells this engine's jobs from those of others that share it. */
    synchronized UUID engineId() {
        return id.once(UUID::randomUUID);
    }

    private void review() {
        boolean ended = false;
        if (isKnown()) {
            Roster roster = roster();
            Losses losses = new Losses(settings.workerTimeout());
            for (PlacedJob placed : placements.followed()) {
                WorkerLink link = links.get(placed.placement.worker());
                if (link == null
                        ? placed.isOver()
                        : losses.review(
                                placed, link, !roster.candidates(placed.project).isEmpty())) {
                    placements.unfollow(placed);
                    ended = true;
                }
            }
        }
        publish(ended);
    }

    private Roster roster() {
        return new Roster(
                fault,
                links.values().stream()
                        .filter(WorkerLink::wasTried)
                        .map(WorkerLink::member)
                        .toList());
    }

    /** A worker that answers is of use at once, but no lack of workers is reported until each has been tried. */
    synchronized void publish(boolean jobHasEnded) {
        if (threads.isShutdown()) {
            return;
        }
        boolean isTelling = isKnown() || links.values().stream().anyMatch(WorkerLink::isAnswering);
        if ((isTelling && latest.replace(roster())) || jobHasEnded) {
            onNews.run();
        }
    }

    /** Keeps a slot on the worker that has the worktree or else on the emptiest, until the offer is {@link #close(Offer) closed}. */
    synchronized Optional<Offer> offer(String project, Optional<String> home, Set<String> tried) {
        ToIntFunction<Roster.Member> free =
                member -> member.free() - member.offers().size();
        Optional<Offer> offer = roster().candidates(project).stream()
                .filter(member -> !tried.contains(member.name()) && free.applyAsInt(member) > 0)
                .max(Comparator.comparing((Roster.Member member) -> home.equals(Optional.of(member.name())))
                        .thenComparingDouble(member -> (double) free.applyAsInt(member) / member.slots()))
                .flatMap(member -> link(member.name()))
                .map(link -> new Offer(link, placements.offer(link.name, project)));
        publish(false);
        return offer;
    }

    void close(Offer offer) {
        placements.endOffer(offer.token());
        offer.link().nudge();
        publish(false);
    }

    /** The workers that a project's next job may go to, full or not. */
    List<Roster.Member> candidates(String project) {
        return roster().candidates(project);
    }

    Optional<WorkerLink> link(String worker) {
        return Optional.ofNullable(links.get(worker));
    }

    /** Jobs live on, for the next engine to find. */
    @Override
    public void close() {
        if (!following.get() || threads.isShutdown()) {
            threads.shutdown();
            return;
        }
        try {
            save();
            placements.lateSpends.sync();
        } catch (ServiceException | SluiceException e) {
            LOG.debug("the workers couldn't be stored", e);
        }
        links.values().forEach(WorkerLink::close);
        threads.shutdownNow();
        disconnect();
        try {
            // The next engine may be in this process, and mustn't unpack a parcel that this one is still at.
            if (!threads.awaitTermination(WIND_DOWN.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("a call to a worker has yet to end");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // The first connection may have been made meanwhile.
        disconnect();
    }

    private void disconnect() {
        Optional.ofNullable(directory).ifPresent(WorkerDirectory::close);
    }
}
