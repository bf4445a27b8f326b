package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.SluiceException;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.engine.Engine;
import dev.sluice.runner.internal.store.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A sweep that no listener hears of, and that starts nothing. */
public final class DryRun {
    private DryRun() {}

    /** What the sweep would decide. It takes no lock, since it stores nothing. */
    public static List<Transition> of(RunnerSetup setup, Database database) {
        // Reading a local pull request would start its check.
        List<Parts> withoutChecks = Parts.of(
                setup.projects().stream()
                        .map(project -> project.toBuilder()
                                .checkCommand(Optional.empty())
                                .build())
                        .toList(),
                setup.executor(),
                setup.parts().get(0).fence().serviceLocks(),
                setup.state(),
                database,
                setup.poll(),
                setup.clock());
        List<Transition> decided = new ArrayList<>();
        RunnerSetup unheard = new RunnerSetup(
                setup.state(),
                withoutChecks,
                Optional.empty(),
                setup.poll(),
                setup.maxWorkers(),
                setup.clock(),
                List.of(decided::add),
                List.of(),
                Duration.ZERO);
        try (EngineRun rehearsal = new EngineRun(unheard, Engine.Mode.DRY_RUN)) {
            rehearsal.engine.beginSweep(true);
            rehearsal.settle();
            List<String> failures = rehearsal.engine.failures();
            if (!failures.isEmpty()) {
                throw new SluiceException(String.join("\n", failures));
            }
        }
        return decided;
    }
}
