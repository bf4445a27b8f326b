package dev.sluice.runner.internal.remote;

import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.wire.WorkerReport;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What the engine's job folders say of the jobs and worktrees that workers report. */
final class Placements {
    private record Offered(String worker, String project) {}

    final LateSpends lateSpends;

    private final Map<String, JobFolders> projects;
    private final Set<String> disabled;
    private final Map<UUID, PlacedJob> followed = new ConcurrentHashMap<>();
    /** By token, the jobs that are being handed over. */
    private final Map<UUID, Offered> offered = new ConcurrentHashMap<>();

    Placements(Map<String, JobFolders> projects, Set<String> disabled, LateSpends lateSpends) {
        this.projects = projects;
        this.disabled = disabled;
        this.lateSpends = lateSpends;
    }

    /** The worker that has the branch's worktree. Any other's is removed. */
    static JobFolder.Entry<String> home(JobFolders folders, String branch) {
        return new JobFolder.Entry<>(folders.ofBranch(branch).resolve("worker.json"), String.class);
    }

    /** The worktrees and jobs of a project that has left the configuration are left alone. */
    boolean knows(String project) {
        return projects.containsKey(project);
    }

    /** A disabled project collects nothing, so its results wait here and not on their workers, which may be draining. */
    boolean willSoonCollect(PlacedJob placed) {
        return placed.awaitsCollection() && !disabled.contains(placed.project);
    }

    boolean wants(String worker, WorkerReport.Worktree worktree) {
        JobFolders folders = projects.get(worktree.project());
        return folders == null || home(folders, worktree.branch()).read().equals(Optional.of(worker));
    }

    Optional<PlacedJob> find(UUID token) {
        return Optional.ofNullable(followed.get(token));
    }

    /** The placement that a worker's job is, if it is one. */
    Optional<PlacedJob> find(WorkerReport.Held held) {
        return find(held.token())
                .or(() -> Optional.ofNullable(projects.get(held.project())).flatMap(folders -> stored(folders, held)));
    }

    /** A ticket that has left its branch to a person has taken its jobs' folders to another. */
    private static Optional<PlacedJob> stored(JobFolders folders, WorkerReport.Held held) {
        Function<String, Optional<PlacedJob>> on = branch -> PlacedJob.of(
                        held.project(), folders.of(new JobId(branch, held.job().number())))
                .filter(placed -> placed.token().equals(held.token()));
        return on.apply(held.job().branch())
                .or(() -> folders.branches().stream()
                        .flatMap(branch -> on.apply(branch).stream())
                        .findFirst());
    }

    /** Returns the one record of the job that all threads share. */
    PlacedJob follow(PlacedJob placed) {
        return followed.computeIfAbsent(placed.token(), any -> placed);
    }

    void unfollow(PlacedJob placed) {
        followed.remove(placed.token());
    }

    Collection<PlacedJob> followed() {
        return followed.values();
    }

    List<PlacedJob> followedOn(String worker) {
        return followed().stream()
                .filter(placed -> placed.placement.worker().equals(worker))
                .toList();
    }

    UUID offer(String worker, String project) {
        UUID token = UUID.randomUUID();
        offered.put(token, new Offered(worker, project));
        return token;
    }

    /** The job is placed by now, or never will be under this token. */
    void endOffer(UUID token) {
        offered.remove(token);
    }

    boolean isOffered(UUID token) {
        return offered.containsKey(token);
    }

    /** The project of each job that is being handed over to the worker. */
    List<String> offersTo(String worker) {
        return offered.entrySet().stream()
                .filter(offer -> offer.getValue().worker().equals(worker) && !followed.containsKey(offer.getKey()))
                .map(offer -> offer.getValue().project())
                .sorted()
                .toList();
    }
}
