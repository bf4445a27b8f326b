package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.runner.Verify;
import java.util.List;

/** The stages for which a project's workflow calls an agent. */
public final class CalledStages {
    private CalledStages() {}

    /** In the order in which a ticket meets them. */
    public static List<Stage> of(Project project) {
        boolean agentVerifies = project.verify()
                .filter(verify -> verify.type() != Verify.Type.COMMAND)
                .isPresent();
        return project.declaredWorkflow().stages().stream()
                .filter(stage -> !stage.verifiesDeploy() || agentVerifies)
                .sorted()
                .toList();
    }
}
