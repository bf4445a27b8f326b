package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chores that no event asks for: ending and alerting outages, noticing long waits, and deleting old job folders. */
final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final Duration TOO_LONG = Duration.ofDays(1);
    private static final Duration KEEP_JOBS = Duration.ofDays(14);
    private static final int NAMED_IN_AN_ALERT = 10;

    private final World world;
    private final Database database;
    private final Workers workers;
    private final Announcer announcer;
    private final Map<Site, Watch> watches;
    private final Cadence stalls = new Cadence(Duration.ofMinutes(10));
    private final Cadence cleaning = new Cadence(Duration.ofHours(1));

    Upkeep(World world, Database database, Workers workers, Announcer announcer, Map<Site, Watch> watches) {
        this.world = world;
        this.database = database;
        this.workers = workers;
        this.announcer = announcer;
        this.watches = watches;
    }

    void run() {
        world.enabledSites().forEach(this::noteSilentFailures);
        if (!world.outages.all().isEmpty()) {
            endOutages();
            world.outages
                    .takeAlerts()
                    .forEach(outage -> world.findSite(outage.project())
                            .ifPresent(site -> announcer.alert(site, Holds.describe(outage) + whatWaits(outage))));
        }
        if (stalls.isDue(world.now()) && workers.areIdle()) {
            stalls.done(world.now());
            world.enabledSites().forEach(this::reportStalls);
        }
    }

    /** These two failures come back from no call, so nothing else notes them. */
    private void noteSilentFailures(Site site) {
        Stream.concat(Stream.of(site.board, site.forge), site.chats.links().stream())
                .forEach(Link::noteIfHanging);
        String subject = Link.subject(site.name(), "clock");
        world.clock
                .failure()
                .filter(failure -> world.outages.find(subject).isEmpty())
                .ifPresent(failure -> world.outages.note(
                        subject, site.name(), Outage.Kind.DOWN, "the clock is failing: " + failure, world.now()));
    }

    /** A service may be failing for one ticket alone, which a person can then stop. */
    private String whatWaits(Outage outage) {
        return world.outbox.heads().stream()
                .filter(parcel ->
                        outage.kind() == Outage.Kind.DOWN && parcel.outage().equals(Optional.of(outage.subject())))
                .filter(parcel -> parcel.effect().destination() != Destination.CHAT)
                .flatMap(parcel -> world.findTicket(parcel.ticket()).stream()
                        .map(ticket -> "\n" + ticket.key() + " waits for Sluice to "
                                + parcel.effect().summary()))
                .limit(NAMED_IN_AN_ALERT)
                .collect(Collectors.joining());
    }

    /** The subjects of the outages that reads and writes are still running into. */
    Set<String> failing() {
        return Stream.of(
                        watches.values().stream().flatMap(Watch::outages),
                        world.outbox.heads().stream().flatMap(parcel -> parcel.outage().stream()),
                        world.sites().stream()
                                .filter(site -> world.clock.failure().isPresent())
                                .map(site -> Link.subject(site.name(), "clock")))
                .flatMap(subjects -> subjects)
                .collect(Collectors.toSet());
    }

    /** One call that works proves little: a token may read but not write. An outage ends when nothing runs into it. */
    private void endOutages() {
        Set<String> failing = failing();
        for (Outage outage : world.outages.all()) {
            boolean over = switch (outage.kind()) {
                case DOWN, RATE_LIMITED, UNAUTHORIZED -> !failing.contains(outage.subject()) && hasHeardBack(outage);
                case AGENT_QUOTA, DAY_BUDGET -> true;
                case AGENT_UNUSABLE -> world.holds.agents.isObsolete(outage);
                case BAD_TICKET ->
                    StuckTickets.concerns(outage) && !failing.contains(outage.subject()) && workers.areIdle();
            };
            if ((over && !outage.blocks(world.now())) || world.holds.wasRaised(outage)) {
                world.outages.clear(outage.subject());
            }
        }
    }

    /** A call notes its outage a moment before the loop learns that it failed. */
    private boolean hasHeardBack(Outage outage) {
        Optional<Watch> watch = world.findSite(outage.project()).map(watches::get);
        return workers.areIdle()
                && watch.map(found ->
                                found.board().hasTriedPoll() && found.forge().hasTriedPoll())
                        .orElse(true);
    }

    private void reportStalls(Site site) {
        Instant limit = world.now().minus(TOO_LONG);
        List<Ticket> stalled = site.tickets().stream()
                .filter(ticket -> !world.paused
                        && !ticket.overdue()
                        && ticket.since().isBefore(limit)
                        && ticket.position().phase() != Phase.FINISHED
                        && !ticket.position().waitsForPerson())
                .toList();
        if (stalled.isEmpty()) {
            return;
        }
        Waits waits = new Waits(world);
        String lines = stalled.stream()
                .limit(NAMED_IN_AN_ALERT)
                .map(ticket -> "\n" + ticket.key() + " waits for "
                        + Prose.line(waits.of(ticket).orElse("nothing"), 200))
                .collect(Collectors.joining());
        announcer.alert(
                site,
                (stalled.size() == 1 ? "A ticket has" : stalled.size() + " tickets have") + " not moved for over a day:"
                        + lines + (stalled.size() > NAMED_IN_AN_ALERT ? "\nsluice status lists the rest." : ""));
        for (Ticket ticket : stalled) {
            ticket.markOverdue();
            world.save(ticket);
        }
    }

    void launchCleaning() {
        if (!cleaning.isDue(world.now())) {
            return;
        }
        cleaning.done(world.now());
        Map<JobRow, Ticket> old = new LinkedHashMap<>();
        Queries.on(database, stored -> stored.jobsKeptFrom(world.now().minus(KEEP_JOBS)))
                .forEach(job -> world.findTicket(job.ticket()).ifPresent(ticket -> old.put(job, ticket)));
        if (!old.isEmpty()) {
            workers.start(
                    () -> {
                        old.entrySet().removeIf(entry -> !deleteFolder(entry.getValue(), entry.getKey()));
                        return () -> old.keySet().forEach(world.ledger::forget);
                    },
                    failure -> () -> LOG.warn("old job folders couldn't be deleted: {}", failure.toString()));
        }
    }

    /** One folder that can't be deleted mustn't keep all the others on the disk. */
    private static boolean deleteFolder(Ticket ticket, JobRow job) {
        try {
            ticket.site.jobs.forget(new JobId(ticket.branch(), job.number()));
            return true;
        } catch (RuntimeException e) {
            LOG.warn("an old job folder of {} couldn't be deleted: {}", ticket.key(), e.toString());
            return false;
        }
    }
}
