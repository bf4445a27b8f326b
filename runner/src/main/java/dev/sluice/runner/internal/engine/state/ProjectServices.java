package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Board;
import dev.sluice.port.Forge;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.runner.internal.job.Capacity;
import dev.sluice.runner.internal.job.JobRecords;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.workflow.Workflow;
import java.nio.file.Path;

/** A project, and the parts that serve it. */
public record ProjectServices(
        Project project,
        Workflow<?, ?> workflow,
        Path notes,
        Board board,
        Forge forge,
        Branches branches,
        Jobs jobs,
        JobRecords records,
        Capacity capacity,
        LocalChecks checks) {
    /** The checks that a forge runs on this machine. */
    public interface LocalChecks {
        LocalChecks NONE = new LocalChecks() {};

        default boolean underWay() {
            return false;
        }

        /** Whether one has ended since the forge was last read. */
        default boolean ended() {
            return false;
        }
    }
}
