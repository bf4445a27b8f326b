package dev.sluice.runner.internal.assembly;

import dev.sluice.runner.Listener;
import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.remote.Fleet;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.temporal.TemporalDirectory;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** What a {@code Sluice} was built with. */
public record RunnerSetup(
        StateFolder state,
        List<Parts> parts,
        Optional<TemporalExecutor> executor,
        Duration poll,
        int maxWorkers,
        Clock clock,
        List<Listener> listeners,
        List<String> afterJob,
        Duration lockPatience) {
    public KnownSecrets secrets() {
        return parts.get(0).fence().secrets();
    }

    public List<Project> projects() {
        return parts.stream().map(Parts::project).toList();
    }

    /** The parts of the project that a person means by this name. */
    public Parts partsOf(String project) {
        return parts.stream()
                .filter(each -> each.project().name().equalsIgnoreCase(project.strip()))
                .findFirst()
                .orElseThrow(() -> new UsageException("there is no project " + project + ". The projects are: "
                        + projects().stream().map(Project::name).collect(Collectors.joining(", "))));
    }

    List<Project> enabledProjects() {
        return projects().stream().filter(Project::enabled).toList();
    }

    /** Settings with job runners of their own, which cost nothing until they start a job. */
    EngineSettings settings(Runnable onJobEnd) {
        Optional<Fleet> fleet = executor.map(temporal -> new Fleet(
                temporal,
                state.root(),
                projects().stream()
                        .collect(Collectors.toMap(
                                Project::name, project -> JobFolders.in(state.project(project.name())))),
                projects().stream()
                        .filter(project -> !project.enabled())
                        .map(Project::name)
                        .collect(Collectors.toSet()),
                () -> TemporalDirectory.connect(temporal),
                onJobEnd));
        return new EngineSettings(
                parts.stream().map(each -> each.wire(onJobEnd, afterJob, fleet)).toList(),
                poll,
                maxWorkers,
                clock,
                listeners,
                UUID::randomUUID);
    }
}
