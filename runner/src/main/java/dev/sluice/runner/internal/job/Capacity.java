package dev.sluice.runner.internal.job;

import dev.sluice.runner.WorkerStatus;
import dev.sluice.workflow.Spend;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The room that a project's jobs have on workers. */
public interface Capacity {
    /** Jobs that run on this machine are limited only by the engine's slots. */
    Capacity UNLIMITED = () -> Staffing.AMPLE;

    /**
     * The workers, as they serve one project.
     *
     * @param free how many more jobs they would take, less other projects' jobs that are being handed over
     * @param absence why no job can start until a worker comes or is mended
     * @param delays by job, why one that a worker has taken may not be getting on
     */
    record Staffing(boolean isKnown, int free, Optional<String> absence, Map<JobId, String> delays) {
        public static final Staffing AMPLE = new Staffing(true, Integer.MAX_VALUE, Optional.empty(), Map.of());
        public static final Staffing UNKNOWN = new Staffing(false, 0, Optional.empty(), Map.of());
    }

    /** All that a job used, as its worker told when it was released without its result having been taken. */
    record LateSpend(String project, JobId job, Spend spend) {}

    /** From memory, so the engine's thread may ask. */
    Staffing now();

    /** All the workers, whichever projects they serve. From memory too. */
    default List<WorkerStatus> workers() {
        return List.of();
    }

    /** The project's, from memory. Each is listed until it is {@link #forget forgotten}, across restarts. */
    default List<LateSpend> lateSpends() {
        return List.of();
    }

    /** Returns at once, so a crash may bring it back. */
    default void forget(LateSpend counted) {}

    /** Starts to follow the workers, and returns at once. Until then, {@link #now()} is what the last engine saw. */
    default void follow() {}

    /** Waits until each worker has been asked once, and the results that they had ready are here. */
    default void awaitFirstRound() {}
}
