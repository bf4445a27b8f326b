package dev.sluice.runner.simulation;

import dev.sluice.port.Progress;
import dev.sluice.workflow.Column;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** The truth about one ticket, whatever Sluice believes. */
final class Item {
    enum Presence {
        PRESENT,
        CANCELED,
        ARCHIVED,
        OUT_OF_SCOPE,
        DELETED
    }

    /** A way in which its agent keeps failing, even once the faults have stopped. */
    enum Flaw {
        NONE,
        NEVER_PASSES_REVIEW,
        NEVER_PASSES_CI,
        NEVER_PASSES_THE_QUEUE,
        ALWAYS_TIMES_OUT,
        CHANGES_NOTHING,
        NEEDS_A_LARGE_FILE,
        ALWAYS_DEFERS
    }

    record Place(Column column, Presence presence, Text text, Instant since, Instant movedAt) {}

    final Team team;
    final String key;
    final String branch;
    int priority;
    final List<Item> blockers = new ArrayList<>();

    /** The tickets whose changes pass apart from this one's and fail together with it. */
    final List<Item> rivals = new ArrayList<>();

    /** The versions of the base at which they merged. */
    final List<Integer> clashingVersions = new ArrayList<>();

    final History<Place> places = new History<>();
    final List<Pull> pulls = new ArrayList<>();
    final Map<Integer, SimulatedJobs.Job> jobs = new TreeMap<>();
    final Talk talk = new Talk();
    final Map<UUID, String> prComments = new LinkedHashMap<>();
    final Set<UUID> followUps = new HashSet<>();
    final Map<UUID, String> questions = new LinkedHashMap<>();
    final Referee referee;
    Flaw flaw = Flaw.NONE;

    /** Whether its card was ever gone or in an unmapped column, where nothing is written to it. */
    boolean wasOffTheBoard;

    /** The branch in Sluice's clone and in the repository. Null where there is none. */
    Commit local;

    Commit remote;

    /** The version of the base with which older commits conflict. */
    int conflictsFrom;

    Item(Scene scene, Team team, String key, Column column) {
        this.team = team;
        this.key = key;
        this.branch = "agent/" + key.toLowerCase(Locale.ROOT);
        this.priority = scene.dice.between(0, 4);
        this.referee = new Referee(scene, this);
        places.set(
                scene.time.now(), new Place(column, Presence.PRESENT, Text.FIRST, scene.time.now(), scene.time.now()));
    }

    Column column() {
        return places.latest().column();
    }

    Presence presence() {
        return places.latest().presence();
    }

    Text text() {
        return places.latest().text();
    }

    /** Work that is done on a base with the rival's change fits it. */
    boolean clashes(Commit commit, int base) {
        return clashingVersions.stream().anyMatch(version -> commit.writtenOn < version && version <= base);
    }

    Optional<Pull> openPull() {
        return pulls.stream().filter(Pull::isOpen).findFirst();
    }

    static Progress progress(Place place) {
        return switch (place.presence()) {
            case CANCELED -> Progress.CANCELED;
            case DELETED -> Progress.UNKNOWN;
            default -> place.column() == Column.DONE ? Progress.COMPLETED : Progress.OPEN;
        };
    }
}
