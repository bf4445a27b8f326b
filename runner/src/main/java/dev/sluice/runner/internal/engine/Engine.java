package dev.sluice.runner.internal.engine;

import dev.sluice.port.Card;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.act.OutboxSender;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.decide.Dispatcher;
import dev.sluice.runner.internal.engine.observe.BoardWatcher;
import dev.sluice.runner.internal.engine.observe.CardEvents;
import dev.sluice.runner.internal.engine.observe.ChatWatcher;
import dev.sluice.runner.internal.engine.observe.ForgeWatcher;
import dev.sluice.runner.internal.engine.observe.InboxWatcher;
import dev.sluice.runner.internal.engine.observe.JobWatcher;
import dev.sluice.runner.internal.engine.observe.LateSpendWatcher;
import dev.sluice.runner.internal.engine.observe.ProjectWatchers;
import dev.sluice.runner.internal.engine.observe.RewriteWatcher;
import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.report.SweepCounts;
import dev.sluice.runner.internal.engine.service.Breakdown;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.workflow.Effect.StartJob;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One turn after another: take in what was observed, decide, commit, and only then act. A turn never blocks on a service,
 * and all turns belong to one thread at a time.
 */
public final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Duration LONGEST_TURN = Duration.ofMinutes(2);

    /** How much of its work an engine does. */
    public enum Mode {
        FULL,
        /** Takes operators' orders and carries out what is decided, but polls nothing and starts no job. */
        ORDERS_ONLY,
        /** Reads and decides, but stores nothing and carries nothing out. */
        DRY_RUN
    }

    private final Mode mode;
    private final Database database;
    private final EngineState state;
    private final OffLoop offLoop;
    private final Notifier notifier;
    private final SweepCounts counts = new SweepCounts();
    private final Decider decider;
    private final Map<ProjectState, ProjectWatchers> watchersByProject = new LinkedHashMap<>();
    private final Dispatcher dispatcher;
    private final OutboxSender sender;
    private final OutageReview outages;
    private final StallAlerts stalls;
    private final JobCleaning cleaning;
    private final InboxWatcher inbox;
    private final JobWatcher jobs;
    private final LateSpendWatcher lateSpends;
    private final Queue<Runnable> wakeUps = new ConcurrentLinkedQueue<>();
    private boolean ending;
    private boolean broken;
    private volatile @Nullable Instant turnBegan;
    private volatile @Nullable SluiceException storeFailure;

    /** Loads the stored state. {@code wake} is called from any thread when another turn would find something to do. */
    public Engine(EngineSettings settings, Mode mode, Database database, Executor executor, Runnable wake) {
        this.mode = mode;
        this.database = database;
        this.state = Queries.on(database, stored -> new EngineState(settings, stored));
        this.offLoop = new OffLoop(executor, wake);
        this.notifier = new Notifier(state);
        this.decider = new Decider(state, notifier, counts);
        this.dispatcher = new Dispatcher(state, decider, watchersByProject);
        CardEvents cardEvents = new CardEvents(state, decider);
        for (ProjectState project : state.enabledProjects()) {
            watchersByProject.put(
                    project,
                    new ProjectWatchers(
                            new BoardWatcher(project, state, offLoop, cardEvents, this::dispatchFresh),
                            new ForgeWatcher(project, state, offLoop, decider),
                            new RewriteWatcher(project, state, offLoop, decider),
                            ChatWatcher.all(project, state, offLoop, decider)));
        }
        this.sender = new OutboxSender(state, offLoop, decider, cardEvents, notifier, watchersByProject);
        this.outages = new OutageReview(state, offLoop, notifier, watchersByProject);
        this.stalls = new StallAlerts(state, notifier);
        this.cleaning = new JobCleaning(state, database, offLoop);
        this.inbox = new InboxWatcher(state, database, decider, notifier, watchersByProject);
        this.jobs = new JobWatcher(state, offLoop, watchersByProject);
        this.lateSpends = new LateSpendWatcher(state, database, decider);
        if (mode == Mode.FULL) {
            state.projects().forEach(project -> project.capacity.follow());
        }
        sender.dropForRemovedChats();
        // Whoever starts Sluice again may just have mended the token.
        state.outages.endWaits(Outage.Kind.UNAUTHORIZED, state.now());
        sender.timeOutInheritedMoves();
        sender.retryNow(outage -> outage.kind() == Outage.Kind.UNAUTHORIZED);
    }

    /** Has each unusable agent probed without its wait, since whoever starts Sluice may just have mended it. */
    public void probeAgentsAtOnce() {
        state.outages.endWaits(Outage.Kind.AGENT_UNUSABLE, state.now());
    }

    /** Has each effect that failed tried without its delay. Rate limits are still waited out. */
    public void retryEffectsAtOnce() {
        sender.retryNow(outage -> true);
    }

    /** Has every service read now. With {@code whole}, every card is listed, not only those that changed. */
    public void beginSweep(boolean whole) {
        counts.reset();
        jobs.onNews();
        watchersByProject.values().forEach(watchers -> watchers.beginSweep(whole));
    }

    /** Has the next turn look at the jobs, because one has ended or the workers have changed. */
    public void onJobNews() {
        jobs.onNews();
    }

    /** Has the next turn look at the jobs, since those that another process launched can't announce their end. */
    public void pollJobs() {
        jobs.poll();
    }

    /** Has a project's board polled as soon as its timer allows, and these cards read. Any thread may call this. */
    public void wakeBoard(String project, Set<String> cardIds) {
        wake(project, watchers -> watchers.board().onNews(cardIds));
    }

    /** Has a project's pull requests read in the next turn. Any thread may call this. */
    public void wakeForge(String project) {
        wake(project, watchers -> watchers.forge().onNews());
    }

    /** Has the next turn store and alert why changed settings aren't in force, or end that. Any thread may call this. */
    public void setConfigurationFault(Optional<String> fault) {
        wakeUps.add(() -> outages.setConfigurationFault(fault));
    }

    /** Decides, commits and acts once. Throws {@link UsageException} if a board turns out to lack a column. */
    public void turn() {
        if (broken) {
            throw new IllegalStateException("an earlier turn failed half-way, so nothing more may be stored");
        }
        broken = true;
        turnBegan = state.now();
        decide();
        boolean stored = commit();
        if (stored && !ending) {
            act();
        }
        turnBegan = null;
        broken = false;
    }

    /** Whether a turn has lasted too long, as when a listener or the disk doesn't return. Any thread may ask. */
    public boolean isStuck() {
        Instant began = turnBegan;
        return began != null && state.now().isAfter(began.plus(LONGEST_TURN));
    }

    private void decide() {
        offLoop.deliver();
        for (Runnable wakeUp = wakeUps.poll(); wakeUp != null; wakeUp = wakeUps.poll()) {
            wakeUp.run();
        }
        if (storeFailure == null) {
            inbox.look();
            lateSpends.look();
        }
        if (dispatches()) {
            dispatcher.planIfDue();
        }
        if (mode == Mode.FULL) {
            sender.reconsiderStarts();
        }
        decider.takeDecided().forEach(sender::dropUnwanted);
        if (mode == Mode.FULL) {
            jobs.collectEnded();
            outages.run();
            if (offLoop.isIdle()) {
                // A call that is under way may yet move a ticket on.
                stalls.raiseIfDue();
            }
        }
        if (state.outages.saveTo(state.writes)) {
            state.changed();
        }
    }

    /** Tells the listeners that a failure has stopped the engine, since no later turn will. */
    public void announceEnd(Throwable failure) {
        LOG.error("the engine stopped", failure);
        notifier.alertAtOnce(Breakdown.STOPPED.describe(failure));
    }

    /** Tells the log and the listeners that nothing can be stored. */
    public void announceStoreFailure(SluiceException failure) {
        LOG.error("{}", failure.getMessage());
        notifier.alertAtOnce(Breakdown.CANNOT_STORE.describe(failure));
    }

    /** From now on, turns only store what the calls under way come back with. */
    public void windDown() {
        ending = true;
    }

    /** Whether another turn has something to decide, even if nothing more is observed. */
    public boolean hasUnplannedChanges() {
        return dispatches() && state.hasChanged() && storeFailure == null;
    }

    /** Whether the last turn left nothing under way but jobs, and nothing that is due. */
    public boolean isSettled() {
        return offLoop.isIdle() && !hasUnplannedChanges();
    }

    /** Whether the engine is settled, with no job, check or effect under way other than those that keep failing. */
    public boolean isIdle() {
        return isSettled()
                && jobs.live().findAny().isEmpty()
                && !sender.hasWorkWorthAwaiting()
                && !outages.awaitsWorkers()
                && watchersByProject.values().stream().noneMatch(ProjectWatchers::hasWorkWorthAwaiting);
    }

    /** Whether a job is under way whose answer a sweep should wait for, since dispatch isn't over without it. */
    public boolean isPrevalidating() {
        return jobs.live().anyMatch(job -> job.stage().screensTicket());
    }

    /** Whether a job is under way that will show if an unusable agent works again. */
    public boolean isProbingAnAgent() {
        return state.holds.agents.isProbing();
    }

    public boolean isCallingAChat() {
        return sender.isPostingToAChat()
                || watchersByProject.values().stream()
                        .flatMap(watchers -> watchers.chats().stream())
                        .anyMatch(ChatWatcher::isReading);
    }

    public boolean hasTriedEveryBoard() {
        return watchersByProject.values().stream()
                .allMatch(watchers -> watchers.board().hasTriedColumns());
    }

    /** Why the last turn couldn't be stored. Nothing is carried out until one can. */
    public Optional<SluiceException> storeFailure() {
        return Optional.ofNullable(storeFailure);
    }

    /** What the sweep came to in each project. */
    public List<TickResult> results() {
        return state.enabledProjects().stream()
                .map(project -> counts.result(state, project, dispatcher.isCrowded(project)))
                .toList();
    }

    /** What is keeping work from being done, each in a line that names its project. */
    public List<String> failures() {
        return state.enabledProjects().stream()
                .flatMap(project ->
                        SweepCounts.failures(state, project).stream().map(failure -> project.name() + ": " + failure))
                .toList();
    }

    private boolean dispatches() {
        return mode != Mode.ORDERS_ONLY && !ending;
    }

    private void dispatchFresh(Map<Ticket, Card> fresh) {
        if (dispatches()) {
            // A pause that was written during the read must hold these tickets too.
            inbox.look();
            dispatcher.dispatch(fresh);
        }
    }

    private void wake(String project, Consumer<ProjectWatchers> wakeUp) {
        wakeUps.add(() -> state.findProject(project).map(watchersByProject::get).ifPresent(wakeUp));
    }

    private boolean commit() {
        try {
            if (mode == Mode.DRY_RUN) {
                state.writes.discard();
            }
            state.writes.commit(database);
        } catch (SluiceException failure) {
            if (storeFailure == null) {
                announceStoreFailure(failure);
            }
            storeFailure = failure;
            return false;
        }
        storeFailure = null;
        notifier.committed();
        return true;
    }

    private void act() {
        switch (mode) {
            case FULL -> {
                sender.launch(entry -> true);
                watchersByProject.values().forEach(ProjectWatchers::launch);
                jobs.launch();
                cleaning.launch();
            }
            case ORDERS_ONLY -> {
                sender.launch(entry -> !(entry.effect() instanceof StartJob));
                watchersByProject.values().forEach(watchers -> watchers.board().checkColumnsOnce());
            }
            case DRY_RUN -> watchersByProject.values().forEach(ProjectWatchers::launch);
        }
    }
}
