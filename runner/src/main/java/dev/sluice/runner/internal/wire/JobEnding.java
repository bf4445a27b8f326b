package dev.sluice.runner.internal.wire;

import dev.sluice.port.Answer;
import dev.sluice.runner.internal.job.JobFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a worker tells of an ended job. The engine works out the rest from the commits.
 *
 * @param head the worker's last commit, if the job made any and they could be sent
 * @param conflicts as in a {@link dev.sluice.workflow.JobResult}, and so is {@code unkept}
 * @param secrets those of the worker's that the commits hold
 */
public record JobEnding(
        Answer answer, Optional<String> head, List<String> conflicts, List<String> unkept, List<String> secrets) {
    public static JobFolder.Entry<JobEnding> in(Path folder) {
        return new JobFolder.Entry<>(folder.resolve("ending.json"), JobEnding.class);
    }

    @Override
    public String toString() {
        return "the ending at " + head;
    }
}
