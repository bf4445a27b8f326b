package dev.sluice.runner.internal.remote;

import dev.sluice.runner.internal.job.Capacity.LateSpend;
import dev.sluice.runner.internal.job.JobFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps what given-up jobs used, from when their workers forget them until the engine has counted it. */
final class LateSpends {
    private final JobFolder.Entry<LateSpend[]> file;
    private final Set<LateSpend> uncounted = ConcurrentHashMap.newKeySet();
    private @Nullable Set<LateSpend> stored;

    LateSpends(Path state) {
        this.file = new JobFolder.Entry<>(state.resolve("late-spends.json"), LateSpend[].class);
    }

    List<LateSpend> of(String project) {
        return uncounted.stream().filter(late -> late.project().equals(project)).toList();
    }

    /** It is on the disk when this returns. */
    void add(LateSpend late) {
        uncounted.add(late);
        sync();
    }

    void forget(LateSpend late) {
        uncounted.remove(late);
    }

    /** Takes in what an earlier engine left, and stores any change. */
    synchronized void sync() {
        if (stored == null) {
            stored = file.read().map(Set::of).orElse(Set.of());
            uncounted.addAll(stored);
        }
        Set<LateSpend> now = Set.copyOf(uncounted);
        if (!now.equals(stored)) {
            file.write(now.toArray(LateSpend[]::new));
            stored = now;
        }
    }
}
