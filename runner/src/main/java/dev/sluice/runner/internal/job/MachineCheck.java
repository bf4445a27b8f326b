package dev.sluice.runner.internal.job;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.AgentCheck;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.SandboxCheck;
import java.util.List;
import java.util.function.Supplier;

/** Tries what a project's commands need of this machine. */
public record MachineCheck(Project project, Confiner confiner) {
    public List<Diagnosis> sandbox() {
        return examine("sandbox", () -> SandboxCheck.examine(project, confiner));
    }

    List<Diagnosis> agent() {
        return examine("agent", () -> AgentCheck.examine(project, confiner, System.getenv()));
    }

    private List<Diagnosis> examine(String subject, Supplier<List<Diagnosis>> examination) {
        try {
            return examination.get();
        } catch (ServiceException e) {
            return List.of(
                    Diagnosis.of(project.name(), subject, Diagnosis.Level.FAILURE, String.valueOf(e.getMessage())));
        }
    }
}
