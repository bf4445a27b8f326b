package dev.sluice.runner.internal.remote;

import dev.sluice.runner.SluiceException;
import dev.sluice.runner.WorkerStatus;
import dev.sluice.runner.internal.job.Capacity.Staffing;
import dev.sluice.runner.internal.job.JobFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The roster that the engine and people go by: this process's own, or else the one that the last engine stored. */
final class LatestRoster {
    /** A roster, with what it means for each project that has asked. The engine's thread asks in every turn. */
    private record View(Optional<Roster> roster, Staffing without, Map<String, Staffing> byProject) {
        View(Optional<Roster> roster, Staffing without) {
            this(roster, without, new ConcurrentHashMap<>());
        }
    }

    private final JobFolder.Entry<Roster> file;
    private final String queue;
    private final AtomicReference<@Nullable View> view = new AtomicReference<>();

    LatestRoster(Path state, String queue) {
        this.file = new JobFolder.Entry<>(state.resolve("workers.json"), Roster.class);
        this.queue = queue;
    }

    Staffing staffing(String project) {
        View current = view();
        return current.byProject()
                .computeIfAbsent(
                        project,
                        any -> current.roster()
                                .map(roster -> roster.staffing(project, queue))
                                .orElse(current.without()));
    }

    List<WorkerStatus> workers() {
        return view().roster().stream()
                .flatMap(roster -> roster.members().stream())
                .map(Roster.Member::shown)
                .toList();
    }

    /** Drops the stored roster, since this process is about to ask the workers itself. */
    void distrustStored() {
        view.set(new View(Optional.empty(), Staffing.UNKNOWN));
    }

    /** Returns whether the roster differs from the last. */
    boolean replace(Roster roster) {
        boolean differs = !view().roster().equals(Optional.of(roster));
        if (differs) {
            view.set(new View(Optional.of(roster), Staffing.UNKNOWN));
        }
        return differs;
    }

    void store() {
        view().roster().filter(roster -> !stored().equals(Optional.of(roster))).ifPresent(file::write);
    }

    Optional<Roster> stored() {
        try {
            return file.read();
        } catch (SluiceException ofAnotherRelease) {
            return Optional.empty();
        }
    }

    private View view() {
        return Objects.requireNonNull(
                view.updateAndGet(known -> known == null ? new View(stored(), Staffing.AMPLE) : known));
    }
}
