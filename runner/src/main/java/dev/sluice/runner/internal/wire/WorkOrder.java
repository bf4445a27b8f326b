package dev.sluice.runner.internal.wire;

import dev.sluice.runner.internal.git.BranchState;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobRequest;
import java.nio.file.Path;
import java.util.List;

/** A job as a worker gets it. It names no command: those come from the worker's own configuration. */
public record WorkOrder(JobRequest request, BranchState branch, List<String> lessonPaths, int maxTransferMb) {
    public static JobFolder.Entry<WorkOrder> in(Path folder) {
        return new JobFolder.Entry<>(folder.resolve("order.json"), WorkOrder.class);
    }
}
