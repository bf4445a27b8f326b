package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.observe.CardEvents;
import dev.sluice.runner.internal.engine.observe.ForgeWatcher;
import dev.sluice.runner.internal.engine.observe.ProjectWatchers;
import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event.MoveTimedOut;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Works through the outbox: the first effect of each queue, until it is done, no longer wanted or can never be done. */
public final class OutboxSender {
    /** How many of a project's job effects, or forge effects, run at once. They are mostly slow work in git. */
    private static final int GIT_WORK_AT_ONCE = 16;

    private record Endpoint(String project, Destination destination, int chat) {
        static Endpoint of(OutboxEntry entry) {
            return new Endpoint(entry.project(), entry.effect().destination(), entry.chat());
        }

        int limit() {
            return destination == Destination.JOBS || destination == Destination.FORGE ? GIT_WORK_AT_ONCE : 1;
        }
    }

    private final EngineState state;
    private final OffLoop offLoop;
    private final Decider decider;
    private final CardEvents cardEvents;
    private final Notifier notifier;
    private final Map<ProjectState, ProjectWatchers> watchersByProject;

    /** The entries that are being carried out, by id. */
    private final Map<Long, OutboxEntry> underWay = new HashMap<>();

    /** By ticket, the cards that moves read in this turn. A job that starts at once needn't read its card again. */
    private final Map<Long, WholeCard> justRead = new HashMap<>();

    public OutboxSender(
            EngineState state,
            OffLoop offLoop,
            Decider decider,
            CardEvents cardEvents,
            Notifier notifier,
            Map<ProjectState, ProjectWatchers> watchersByProject) {
        this.state = state;
        this.offLoop = offLoop;
        this.decider = decider;
        this.cardEvents = cardEvents;
        this.notifier = notifier;
        this.watchersByProject = watchersByProject;
    }

    /** Drops what a ticket's machine no longer wants. A job that may have been launched all the same is stopped. */
    public void dropUnwanted(Ticket ticket) {
        for (OutboxEntry entry : state.outbox.of(ticket)) {
            if (!underWay.containsKey(entry.id()) && ticket.position().hasWithdrawn(entry)) {
                if (entry.effect() instanceof StartJob start) {
                    state.outbox.replace(entry.holding(new StopJob(start.order().number())));
                } else {
                    state.outbox.remove(entry);
                }
            }
        }
    }

    /** Has machines decide on their jobs that are yet to be launched, and that a budget no longer allows. */
    public void reconsiderStarts() {
        for (JobRow job : state.jobs.live()) {
            state.slots
                    .queuedStart(job)
                    .filter(entry -> !underWay.containsKey(entry.id())
                            && state.progress
                                    .of(job)
                                    .filter(seen -> seen.fault().isEmpty())
                                    .isPresent())
                    .flatMap(state.holds::unaffordable)
                    .ifPresent(due -> decider.decide(state.ticket(job.ticket()), due));
        }
    }

    /** Drops the messages for chats that are no longer configured. */
    public void dropForRemovedChats() {
        for (OutboxEntry head : state.outbox.heads()) {
            if (head.effect().destination() == Destination.CHAT
                    && !state.project(head.project()).chats.numbers().contains(head.chat())) {
                state.outbox.toChat(head.project(), head.chat()).forEach(state.outbox::remove);
            }
        }
    }

    /** Tells machines that moves left by the last process timed out, since they may have been sent and yet land. */
    public void timeOutInheritedMoves() {
        Instant now = state.now();
        for (OutboxEntry head : state.outbox.heads()) {
            if (head.effect() instanceof MoveCard move
                    && RetryLater.isDue(head.dueAt(), now)
                    && state.holds.outageOn(head).isEmpty()) {
                decider.decide(state.ticket(head.ticket()), new MoveTimedOut(now, move.to()));
            }
        }
    }

    /** Ends the delays of the entries that last ran into such an outage. */
    public void retryNow(Predicate<Outage> met) {
        for (OutboxEntry head : state.outbox.heads()) {
            if (!underWay.containsKey(head.id())
                    && head.outage().flatMap(state.outages::find).filter(met).isPresent()) {
                state.outbox.replace(head.postponed(head.attempts(), state.now(), head.outage()));
            }
        }
    }

    public boolean isPostingToAChat() {
        return underWay.values().stream().anyMatch(entry -> entry.effect().destination() == Destination.CHAT);
    }

    public void launch(Predicate<OutboxEntry> allowed) {
        Instant now = state.now();
        for (OutboxEntry entry : state.outbox.heads()) {
            if (!underWay.containsKey(entry.id())
                    && (hasRoom(Endpoint.of(entry)) || entry.effect() instanceof StopJob)
                    && RetryLater.isDue(entry.dueAt(), now)
                    && allowed.test(entry)
                    && isOpen(entry)
                    && state.holds.outageOn(entry).isEmpty()
                    && hasSlot(entry)
                    && hasWorker(entry)) {
                send(entry);
            }
        }
        justRead.clear();
    }

    /** Whether some effect will be tried soon and hasn't failed often, so that a sweep should wait for it. */
    public boolean hasWorkWorthAwaiting() {
        return state.outbox.heads().stream()
                .anyMatch(entry -> entry.attempts() <= RetryLater.ATTEMPTS_WORTH_AWAITING
                        && isOpen(entry)
                        && hasSlot(entry)
                        && RetryLater.endsSoon(state.holds.outageOn(entry), state.now()));
    }

    private boolean isOpen(OutboxEntry entry) {
        ProjectState project = state.project(entry.project());
        // A disabled project calls no service, but its jobs can still be ended.
        return (project.config.enabled() || entry.effect() instanceof StopJob)
                && (entry.effect().destination() != Destination.BOARD || project.columns.areChecked())
                && state.holds.on(entry).isEmpty()
                && !OrdersFirst.holdsUp(entry, state)
                && !awaitsMove(entry);
    }

    /** A job lets its card's move go first. */
    private boolean awaitsMove(OutboxEntry entry) {
        if (!OrdersFirst.startsWork(entry)) {
            return false;
        }
        List<OutboxEntry> queue = state.outbox.of(state.ticket(entry.ticket()), Destination.BOARD);
        return queue.stream().anyMatch(queued -> queued.effect() instanceof MoveCard)
                && queue.get(0).attempts() == 0;
    }

    private boolean hasRoom(Endpoint endpoint) {
        return countUnderWay(entry -> Endpoint.of(entry).equals(endpoint)) < endpoint.limit();
    }

    private boolean hasSlot(OutboxEntry entry) {
        return !(entry.effect() instanceof StartJob start)
                || !start.order().stage().takesSlot()
                || state.slots.haveRoomFor(state.ticket(entry.ticket()), underWay.keySet());
    }

    /** Each start under way may take one of the workers' free slots. */
    private boolean hasWorker(OutboxEntry entry) {
        return !(entry.effect() instanceof StartJob)
                || countUnderWay(other -> other.effect() instanceof StartJob
                                && other.project().equals(entry.project()))
                        < state.project(entry.project()).capacity.now().free();
    }

    private long countUnderWay(Predicate<OutboxEntry> counted) {
        return underWay.values().stream().filter(counted).count();
    }

    private void send(OutboxEntry entry) {
        Attempt attempt = new Attempt(entry, state, decider, cardEvents);
        underWay.put(entry.id(), entry);
        if (entry.effect() instanceof StartJob start) {
            state.holds.agents.launching(attempt.ticket(), start.order());
            Optional.ofNullable(justRead.get(entry.ticket())).ifPresent(attempt::hand);
        }
        forgeWatcher(attempt).ifPresent(watcher -> watcher.writeBegan(entry.ticket()));
        offLoop.start(
                () -> {
                    Handlers.run(attempt);
                    return () -> finish(attempt, () -> done(attempt));
                },
                failure -> {
                    if (failure instanceof ServiceException rejection
                            && rejection.kind() == ServiceException.Kind.REJECTED) {
                        return () -> finish(attempt, () -> giveUp(attempt, rejection));
                    }
                    RetryLater met = failure instanceof RetryLater known
                            ? known
                            : attempt.project.callerFor(entry).failed(failure);
                    RetryLater retry = state.stuckTickets.blame(entry, attempt::ticket, met);
                    return () -> finish(attempt, () -> postpone(entry, retry));
                });
    }

    private void finish(Attempt attempt, Runnable settle) {
        underWay.remove(attempt.entry.id());
        if (attempt.entry.effect() instanceof StartJob start) {
            state.slots.launchEnded(attempt.entry);
            state.jobs.find(attempt.entry.ticket(), start.order().number()).ifPresent(state.progress::outdate);
        }
        forgeWatcher(attempt).ifPresent(watcher -> watcher.writeEnded(attempt.entry.ticket()));
        attempt.report();
        if (attempt.entry.effect() instanceof MoveCard) {
            attempt.wholeCard().ifPresent(read -> justRead.put(attempt.entry.ticket(), read));
        }
        settle.run();
        state.findTicket(attempt.entry.ticket()).ifPresent(this::dropUnwanted);
    }

    /** Removes the finished entry. An unwanted start stays, for {@link #dropUnwanted} to turn into a stop. */
    private void done(Attempt attempt) {
        Effect effect = attempt.entry.effect();
        if (effect instanceof StopJob stop) {
            close(attempt, stop.job());
        } else if (effect instanceof CollectJob collect) {
            close(attempt, collect.job());
        }
        if (!(effect instanceof StartJob) || attempt.isWanted()) {
            state.outbox.remove(attempt.entry);
        }
    }

    private void close(Attempt attempt, int job) {
        state.jobs.closeWithoutResult(attempt.ticket(), job, state.now());
        state.changed();
    }

    private void giveUp(Attempt attempt, ServiceException rejection) {
        done(attempt);
        String text = "Sluice couldn't " + attempt.entry.effect().summary() + ": " + rejection.getMessage();
        if (attempt.entry.effect().destination() == Destination.CHAT) {
            notifier.alertWithoutChats(attempt.project, text);
        } else {
            notifier.alert(attempt.ticket(), text);
        }
    }

    private void postpone(OutboxEntry entry, RetryLater retry) {
        int attempts = retry.attempts(entry.attempts());
        state.outbox.replace(entry.postponed(attempts, state.now().plus(RetryLater.delay(attempts)), retry.outage()));
        state.changed();
    }

    private Optional<ForgeWatcher> forgeWatcher(Attempt attempt) {
        return attempt.entry.effect().destination() == Destination.FORGE
                ? Optional.ofNullable(watchersByProject.get(attempt.project)).map(ProjectWatchers::forge)
                : Optional.empty();
    }
}
