package dev.sluice.runner.internal.worker;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.wire.WorkerReport.Worktree;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The worktrees that a worker keeps for tickets' next jobs, and for which engine. That engine says when each may go. */
final class KeptWorktrees {
    record Kept(Worktree worktree, UUID engine, String base) {}

    private final Path folder;
    private final Locks locks;
    private final Map<Worktree, Kept> all = new ConcurrentHashMap<>();

    KeptWorktrees(Path state) {
        this.folder = state.resolve("worktree-notes");
        this.locks = new Locks(state.resolve("locks"));
        Disk.children(folder).stream()
                .filter(file -> file.toString().endsWith(".json"))
                .flatMap(file -> new JobFolder.Entry<>(file, Kept.class).read().stream())
                .forEach(kept -> all.put(kept.worktree(), kept));
    }

    List<Worktree> of(UUID engine) {
        return all.values().stream()
                .filter(kept -> kept.engine().equals(engine))
                .map(Kept::worktree)
                .toList();
    }

    /** Keeps a removal, whose hook may take long, apart from the next job's checkout. */
    void alone(Worktree worktree, Runnable work) {
        locks.run(name(worktree), work);
    }

    void note(Kept kept) {
        if (!kept.equals(all.get(kept.worktree()))) {
            note(kept.worktree()).write(kept);
            all.put(kept.worktree(), kept);
        }
    }

    void drop(Worktree worktree, WorkerProject project) {
        Kept kept = all.get(worktree);
        if (kept != null) {
            project.onBase(kept.base()).jobs().dropWorktree(worktree.branch(), true);
            Disk.delete(note(worktree).file());
            all.remove(worktree);
        }
    }

    private JobFolder.Entry<Kept> note(Worktree worktree) {
        return new JobFolder.Entry<>(folder.resolve(name(worktree) + ".json"), Kept.class);
    }

    private static String name(Worktree worktree) {
        return UUID.nameUUIDFromBytes((worktree.project() + "/" + worktree.branch()).getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
