package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.store.Rows.JobRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How far each live job had got when it was last looked at. Looks are made off the loop, since a job's disk may be slow. */
public final class JobProgress {
    /** What one look found. {@code ended} means nothing while the job's start is queued. */
    public record Seen(boolean launched, boolean ended, Optional<String> fault) {}

    private final Map<JobRow, Seen> seen = new HashMap<>();
    private final Map<JobRow, Long> outdatedAt = new HashMap<>();
    private long mark;

    public Optional<Seen> of(JobRow job) {
        return Optional.ofNullable(seen.get(job));
    }

    /** A look takes this as it begins. */
    public long mark() {
        return mark;
    }

    /** Drops what is known of a job, and what the looks under way will find, since it may just have been launched. */
    public void outdate(JobRow job) {
        seen.remove(job);
        outdatedAt.put(job, ++mark);
    }

    /** Takes what a look found that began at this mark, and returns whether it is news. */
    public boolean note(JobRow job, Seen found, long began) {
        return outdatedAt.getOrDefault(job, 0L) <= began && !found.equals(seen.put(job, found));
    }

    public void keepOnly(Collection<JobRow> live) {
        Set<JobRow> kept = Set.copyOf(live);
        seen.keySet().retainAll(kept);
        outdatedAt.keySet().retainAll(kept);
    }
}
