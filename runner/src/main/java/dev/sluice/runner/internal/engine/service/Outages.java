package dev.sluice.runner.internal.engine.service;

import dev.sluice.runner.internal.store.Outage;
import dev.sluice.runner.internal.store.Outage.Kind;
import dev.sluice.runner.internal.store.PendingWrites;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is failing or used up. Any thread may note an outage, so that the very next call already waits. */
public final class Outages {
    /** How often something that only a person can mend is tried. */
    public static final Duration PROBE = Duration.ofMinutes(5);

    private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
    private static final Duration DOWN_FOR_LONG = Duration.ofMinutes(15);
    private static final Duration WORKERS_RESTART = Duration.ofSeconds(30);
    private static final Duration LIMITED_FOR_LONG = Duration.ofHours(2);

    private final Map<String, Outage> current = new LinkedHashMap<>();
    private final Set<String> unsaved = new LinkedHashSet<>();
    private final InstantSource clock;

    public Outages(List<Outage> stored, InstantSource clock) {
        this.clock = clock;
        stored.forEach(outage -> current.put(outage.subject(), outage));
    }

    public synchronized List<Outage> all() {
        return List.copyOf(current.values());
    }

    public synchronized Optional<Outage> find(String subject) {
        return Optional.ofNullable(current.get(subject));
    }

    public Optional<Outage> blocking(String subject) {
        return find(subject).filter(outage -> outage.blocks(clock.instant()));
    }

    /** Notes an outage. One that is already known keeps its start, and isn't alerted again. */
    public synchronized Outage note(String subject, String project, Kind kind, String reason, Instant until) {
        Instant now = clock.instant();
        Optional<Outage> earlier = find(subject).filter(known -> known.kind() == kind && !hasLapsed(known, now));
        if (earlier.isEmpty()) {
            LOG.warn("{}: {}", project, reason);
        }
        Instant since = earlier.map(Outage::since).filter(now::isAfter).orElse(now);
        boolean alerted = earlier.filter(Outage::alerted).isPresent();
        return put(new Outage(subject, project, kind, reason, since, until, alerted));
    }

    /** Lets everything that has an outage of this kind be tried from {@code now} on. */
    public synchronized void endWaits(Kind kind, Instant now) {
        all().stream()
                .filter(outage -> outage.kind() == kind)
                .forEach(outage -> put(outage.with(now, outage.alerted())));
    }

    public synchronized void clear(String subject) {
        if (current.remove(subject) != null) {
            unsaved.add(subject);
        }
    }

    /** The outages that a person should now hear of. Each is returned once. */
    public synchronized List<Outage> takeAlerts() {
        Instant now = clock.instant();
        List<Outage> due = all().stream()
                .filter(outage -> !outage.alerted() && isWorthAnAlert(outage, now))
                .toList();
        due.forEach(outage -> put(outage.with(outage.until(), true)));
        return due;
    }

    /** Adds the changed outages to the turn's writes, and returns whether there were any. */
    public synchronized boolean saveTo(PendingWrites writes) {
        boolean changed = !unsaved.isEmpty();
        unsaved.forEach(subject -> find(subject).ifPresentOrElse(writes::save, () -> writes.removeOutage(subject)));
        unsaved.clear();
        return changed;
    }

    private Outage put(Outage outage) {
        current.put(outage.subject(), outage);
        unsaved.add(outage.subject());
        return outage;
    }

    /** A limit that is met again long after its end is another one, or the clock has jumped. */
    private static boolean hasLapsed(Outage outage, Instant now) {
        return (outage.kind() == Kind.RATE_LIMITED || outage.kind() == Kind.AGENT_QUOTA)
                && now.isAfter(outage.until().plus(LIMITED_FOR_LONG));
    }

    private static boolean isWorthAnAlert(Outage outage, Instant now) {
        return switch (outage.kind()) {
            case DOWN -> !now.isBefore(outage.since().plus(DOWN_FOR_LONG));
            case RATE_LIMITED, AGENT_QUOTA ->
                outage.until().isAfter(outage.since().plus(LIMITED_FOR_LONG));
            case NO_WORKER -> !now.isBefore(outage.since().plus(WORKERS_RESTART));
            case BAD_TICKET -> !outage.blocks(now);
            case UNAUTHORIZED, AGENT_UNUSABLE, DAY_BUDGET, BAD_CONFIGURATION -> true;
        };
    }
}
