package dev.sluice.runner.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What all the parts of one run share, and the record of what happened in it. */
final class Scene {
    record Breach(Property property, String key, String detail) {}

    final Dice dice;
    final Weather weather;
    final Timeline time = new Timeline();
    final List<String> trace = new ArrayList<>();
    final List<Team> teams = new ArrayList<>();
    final int maxWorkers;

    /** Runs just before a call takes effect and just after. The runner may die there. */
    Runnable boundary = () -> {};

    /** Whether the engine is in a turn.*/
    boolean turning;

    private Breach breach;
    private Instant calmSince = Instant.MAX;

    Scene(long seed, Set<Fault> faults) {
        this.dice = new Dice(seed);
        this.weather = new Weather(dice, faults);
        this.maxWorkers = dice.between(2, 6);
    }

    void stopFaults() {
        note("host", "sees the faults stop");
        weather.allow(Set.of());
        time.setClockError(Duration.ZERO);
        calmSince = time.now();
    }

    boolean wasCalmAt(Instant moment) {
        return calmSince.isBefore(moment);
    }

    void note(String key, String what) {
        trace.add(time.now().toEpochMilli() % 1_000_000_000 + " " + key + " " + what);
    }

    /** It doesn't throw, since the engine would take that for a service's failure. */
    void require(boolean holds, Property property, String key, String otherwise) {
        if (!holds && breach == null) {
            breach = new Breach(property, key, otherwise);
            note(key, "BREACH: " + otherwise);
        }
    }

    Optional<Breach> breach() {
        return Optional.ofNullable(breach);
    }

    Stream<Item> items() {
        return teams.stream().flatMap(team -> team.items.stream());
    }
}
