package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.runner.Verify;
import dev.sluice.workflow.Workflow;
import java.util.List;

/** The stages for which a project's workflow calls an agent. */
public final class CalledStages {
    private CalledStages() {}

    /** In the order in which a ticket meets them. */
    public static List<Stage> of(Project project) {
        return of(project, project.declaredWorkflow());
    }

    /** For a caller that has the workflow already: each copy of a project builds its machine anew. */
    public static List<Stage> of(Project project, Workflow<?, ?> workflow) {
        boolean agentVerifies = project.verify()
                .filter(verify -> verify.type() != Verify.Type.COMMAND)
                .isPresent();
        return workflow.stages().stream()
                .filter(stage -> !stage.verifiesDeploy() || agentVerifies)
                .sorted()
                .toList();
    }
}
