package dev.sluice.runner.internal.engine;

import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.engine.Outbox.Lane;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Rows.Parcel;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Works through the outbox: the first effect of each lane, until it is done, no longer wanted or can never be done. */
final class Courier {
    /** These are pushes and worktrees as much as calls, so several tickets' go on at once. */
    private static final int GIT_WORK_AT_ONCE = 16;

    private record Route(String project, Destination destination, int chat) {
        static Route of(Parcel parcel) {
            return new Route(parcel.project(), parcel.effect().destination(), parcel.chat());
        }

        int width() {
            return destination == Destination.JOBS || destination == Destination.FORGE ? GIT_WORK_AT_ONCE : 1;
        }
    }

    private final World world;
    private final Workers workers;
    private final Decider decider;
    private final CardIntake intake;
    private final Announcer announcer;
    private final Map<Site, Watch> watches;
    private final Set<Long> underWay = new HashSet<>();
    private final Map<Route, Integer> traffic = new HashMap<>();

    Courier(
            World world,
            Workers workers,
            Decider decider,
            CardIntake intake,
            Announcer announcer,
            Map<Site, Watch> watches) {
        this.world = world;
        this.workers = workers;
        this.decider = decider;
        this.intake = intake;
        this.announcer = announcer;
        this.watches = watches;
    }

    static boolean endsSoon(Optional<Outage> block, Instant now) {
        return block.map(outage -> outage.kind() == Outage.Kind.RATE_LIMITED
                        && !outage.until().isAfter(now.plus(NotNow.LONGEST_DELAY)))
                .orElse(true);
    }

    /** What forbids trying a parcel now. A job can be ended and collected whatever is failing. */
    static Optional<Outage> block(World world, Parcel parcel) {
        Site site = world.site(parcel.project());
        Optional<Outage> met = parcel.outage().flatMap(world.outages::blocking);
        return parcel.effect().destination() == Destination.JOBS && !(parcel.effect() instanceof StartJob)
                ? Optional.empty()
                : met.or(() -> link(site, parcel).block());
    }

    /** Drops what a ticket's machine no longer wants. A job that may have been launched all the same is stopped. */
    void weed(Ticket ticket) {
        for (Parcel parcel : world.outbox.of(ticket)) {
            if (!underWay.contains(parcel.id()) && !ticket.position().wants(parcel.effect())) {
                if (parcel.effect() instanceof StartJob start) {
                    world.outbox.replace(
                            parcel.holding(new StopJob(start.order().number())));
                } else {
                    world.outbox.remove(parcel);
                }
            }
        }
    }

    /** Drops the messages for chats that are no longer configured. */
    void weedChats() {
        for (Parcel head : world.outbox.heads()) {
            if (head.effect().destination() == Destination.CHAT
                    && !world.site(head.project()).chats.numbers().contains(head.chat())) {
                world.outbox.in(Lane.of(head)).forEach(world.outbox::remove);
            }
        }
    }

    /** A move that was due when the last process ended may have been sent. Its reply never came, so it may yet land. */
    void timeOutInheritedMoves() {
        Instant now = world.now();
        for (Parcel head : world.outbox.heads()) {
            if (head.effect() instanceof MoveCard move
                    && NotNow.isDue(head.dueAt(), now)
                    && block(world, head).isEmpty()) {
                decider.decide(world.ticket(head.ticket()), new MoveTimedOut(now, move.to()));
            }
        }
    }

    /** Ends the delays of the parcels that last ran into such an outage. */
    void retryNow(Predicate<Outage> met) {
        for (Parcel head : world.outbox.heads()) {
            if (!underWay.contains(head.id())
                    && head.outage().flatMap(world.outages::find).filter(met).isPresent()) {
                world.outbox.replace(head.postponed(head.attempts(), world.now(), head.outage()));
            }
        }
    }

    boolean isPostingToAChat() {
        return traffic.entrySet().stream()
                .anyMatch(route -> route.getKey().destination() == Destination.CHAT && route.getValue() > 0);
    }

    void launch(Predicate<Parcel> allowed) {
        Instant now = world.now();
        for (Parcel parcel : world.outbox.heads()) {
            Route route = Route.of(parcel);
            if (!underWay.contains(parcel.id())
                    && (traffic.getOrDefault(route, 0) < route.width() || parcel.effect() instanceof StopJob)
                    && NotNow.isDue(parcel.dueAt(), now)
                    && allowed.test(parcel)
                    && isOpen(parcel)
                    && block(world, parcel).isEmpty()
                    && hasSlot(parcel)) {
                send(parcel, route);
            }
        }
    }

    /** Whether some effect will be tried soon enough, and hopefully enough, to wait for. */
    boolean hasWorkWorthAwaiting() {
        return world.outbox.heads().stream()
                .anyMatch(parcel -> parcel.attempts() <= NotNow.ATTEMPTS_WORTH_AWAITING
                        && isOpen(parcel)
                        && hasSlot(parcel)
                        && endsSoon(block(world, parcel), world.now()));
    }

    private boolean isOpen(Parcel parcel) {
        Site site = world.site(parcel.project());
        // A disabled project calls no service, but its jobs can still be ended.
        return (site.project.enabled() || parcel.effect() instanceof StopJob)
                && (parcel.effect().destination() != Destination.BOARD || site.columns.areChecked())
                && world.holds.on(site, parcel).isEmpty();
    }

    private boolean hasSlot(Parcel parcel) {
        return !(parcel.effect() instanceof StartJob start)
                || start.order().stage() == Stage.WATCH
                || Slots.haveRoomFor(world, world.ticket(parcel.ticket()), underWay);
    }

    private void send(Parcel parcel, Route route) {
        Trip trip = new Trip(parcel, world, decider, intake);
        underWay.add(parcel.id());
        if (parcel.effect() instanceof StartJob start) {
            world.holds.agents.launching(trip.ticket(), start.order());
        }
        traffic.merge(route, 1, Integer::sum);
        forgeWatcher(trip).ifPresent(watcher -> watcher.writeBegan(parcel.ticket()));
        workers.start(
                () -> {
                    Errands.run(trip);
                    return () -> back(trip, () -> done(trip));
                },
                failure -> {
                    if (failure instanceof ServiceException rejection
                            && rejection.kind() == ServiceException.Kind.REJECTED) {
                        return () -> back(trip, () -> giveUp(trip, rejection));
                    }
                    NotNow notNow = StuckTickets.blame(
                            world,
                            trip,
                            failure instanceof NotNow known
                                    ? known
                                    : link(trip.site, parcel).failed(failure));
                    return () -> back(trip, () -> postpone(parcel, notNow));
                });
    }

    private void back(Trip trip, Runnable settle) {
        underWay.remove(trip.parcel.id());
        traffic.merge(Route.of(trip.parcel), -1, Integer::sum);
        forgeWatcher(trip).ifPresent(watcher -> watcher.writeEnded(trip.parcel.ticket()));
        trip.report();
        settle.run();
        world.findTicket(trip.parcel.ticket()).ifPresent(this::weed);
    }

    /** A start that is no longer wanted stays, for {@link #weed} to turn into a stop. */
    private void done(Trip trip) {
        Effect effect = trip.parcel.effect();
        if (effect instanceof StopJob stop) {
            close(trip, stop.job());
        } else if (effect instanceof CollectJob collect) {
            close(trip, collect.job());
        }
        if (!(effect instanceof StartJob) || trip.isWanted()) {
            world.outbox.remove(trip.parcel);
        }
    }

    private void close(Trip trip, int job) {
        world.jobs.close(trip.ticket(), job, Spend.NONE, world.now());
        world.changed();
    }

    private void giveUp(Trip trip, ServiceException rejection) {
        done(trip);
        String text = "Sluice couldn't " + trip.parcel.effect().summary() + ": " + rejection.getMessage();
        if (trip.parcel.effect().destination() == Destination.CHAT) {
            announcer.alertWithoutChats(trip.site, text);
        } else {
            announcer.alert(trip.ticket(), text);
        }
    }

    private void postpone(Parcel parcel, NotNow notNow) {
        int attempts = notNow.attempts(parcel.attempts());
        world.outbox.replace(parcel.postponed(attempts, world.now().plus(NotNow.delay(attempts)), notNow.outage()));
        world.changed();
    }

    private Optional<ForgeWatcher> forgeWatcher(Trip trip) {
        return trip.parcel.effect().destination() == Destination.FORGE
                ? Optional.ofNullable(watches.get(trip.site)).map(Watch::forge)
                : Optional.empty();
    }

    private static Link<?> link(Site site, Parcel parcel) {
        return switch (parcel.effect().destination()) {
            case BOARD -> site.board;
            case FORGE -> site.forge;
            case CHAT -> site.chats.get(parcel.chat());
            case JOBS, SCHEDULER -> site.git;
        };
    }
}
