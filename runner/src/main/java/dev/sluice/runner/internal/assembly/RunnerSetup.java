package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.Listener;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.StateFolder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** What a {@code Sluice} was built with. */
public record RunnerSetup(
        StateFolder state,
        List<Parts> projects,
        Duration poll,
        int maxWorkers,
        Clock clock,
        List<Listener> listeners,
        List<String> afterJob,
        Duration lockPatience) {
    public KnownSecrets secrets() {
        return projects.get(0).secrets();
    }

    public Confiner confiner(String project) {
        return projects.stream()
                .filter(parts -> parts.project().name().equals(project))
                .findFirst()
                .orElseThrow()
                .confiner();
    }

    /** Settings with job runners of their own, which cost nothing until they start a job. */
    public EngineSettings settings(Runnable onJobEnd) {
        return new EngineSettings(
                projects.stream().map(parts -> parts.wire(onJobEnd, afterJob)).toList(),
                poll,
                maxWorkers,
                clock,
                listeners,
                UUID::randomUUID);
    }
}
